"""What the rules that compute and gather cells ask of a run. The arguments are those rules' wildcards."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import partial

from relurates.base.errors import InputError
from relurates.run.config import NO_TABLES
from relurates.run.data_jobs import DataJobs
from relurates.run.plan import plan
from relurates.run.run import Run
from relurates.sweep.batch import Batch
from relurates.sweep.cell import Cell
from relurates.sweep.sweep import Sweep


@dataclass
class CellJobs:
    run: Run
    data_jobs: DataJobs
    sweeps: dict[str, Sweep] = field(default_factory=dict)

    def sweep(self, study: str) -> Sweep:
        if study not in self.sweeps:
            if not self.run.cells[study]:
                raise InputError(NO_TABLES)
            request = self.run.request
            self.sweeps[study] = Sweep(
                folder=self.run.folder / study / "batches",
                cells=self.run.cells[study],
                machine=self.run.machine(study),
                run_name=self.run.name,
                is_forced=partial(self.is_forced, study, self.cells_among(study, request.forced)),
                is_look=self.run.config.partial,
                asked_for=self.cells_among(study, request.targets | request.forced),
            )
        return self.sweeps[study]

    def cells_among(self, study: str, targets: frozenset[str]) -> frozenset[str]:
        """The paths of the cells that these words of the command line stand for."""
        results = self.run.config.results
        as_in_rules: Callable[[str], str] = os.path.abspath if results.is_absolute() else os.path.relpath
        paths = set(map(as_in_rules, targets))
        by_name = f"{results}/{study}/cell/"
        names = [path.removeprefix(by_name) for path in paths if path.startswith(by_name)]
        return frozenset(paths | {self.named(study, name) for name in names})

    def named(self, study: str, name: str) -> str:
        """The path of the cell with this name. One without a variant means the first."""
        paths: dict[str, str] = {}
        for cell in self.run.cells[study]:
            paths[cell.name] = cell.path
            paths.setdefault(re.sub("/.*/", "/", cell.name), cell.path)
        if name not in paths:
            nearest = get_close_matches(name, paths, cutoff=0)
            raise InputError(f"the {study} study has no cell {name} in this config. The nearest: {', '.join(nearest)}.")
        return paths[name]

    def is_forced(self, study: str, forced_cells: frozenset[str], cell: Cell) -> bool:
        """Forcing a rule that a cell depends on computes the cell again."""
        own = self.run.studies[study]
        forced = self.run.request.forced
        if self.run.request.forces_all or own.cell_rule in forced or cell.path in forced_cells:
            return True
        if own.single_cell_rule in forced and not self.run.config.resources.job_minutes:
            return True
        if own.cpu_rule in forced and not cell.placed(self.sweeps[study].machine).gpu:
            return True
        return bool(forced and cell.source and forced.intersection(cell.source.problem.stages))

    def path(self, study: str, problem: str, version: str, cell: str = "", **grid: str) -> str:
        """Of the cell that a job computes alone."""
        stem = cell or "gamma{gamma}_n{n}_seed{seed}".format(**grid)
        return f"{self.run.config.results}/{study}/cells/{problem}/{version}/{stem}.json"

    def batch(self, study: str, batch: str = "", **cell: str) -> Batch:
        """The cells of a job: a batch by its name, or one cell."""
        sweep = self.sweep(study)
        return sweep.batch(batch) if batch else sweep.single(self.path(study, **cell))

    def data(self, study: str, **wildcards: str) -> list[str]:
        """The receipts of the jobs that prepare what a job's cells read."""
        return self.data_jobs.receipts(self.batch(study, **wildcards).inputs)

    def receipts(self, study: str) -> list[str]:
        """The outputs of all of this run's jobs that compute the study's cells."""
        sweep = self.sweep(study)
        return [*map(sweep.receipt, sweep.batches), *sweep.singles]

    def is_wanted(self, study: str) -> bool:
        """Whether another study may read this one's tables: only if that computes no cell unasked."""
        targets = self.run.request.targets
        if study in targets:
            return True
        if study not in self.run.config.chosen_studies:
            return False
        asks_for_all = not targets or bool(targets & {"all", "page", f"{self.run.folder}/report.html"})
        return asks_for_all or not self.sweep(study).pending

    def plan(self) -> str:
        return plan([(self.run.studies[study], self.sweep(study)) for study in self.run.config.chosen_studies])
