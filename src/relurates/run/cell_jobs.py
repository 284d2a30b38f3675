"""The jobs that compute cells. Their arguments are the wildcards of workflow/rules/cells.smk."""

import os
from dataclasses import dataclass, field
from functools import partial

from relurates.base.files import write_json
from relurates.run.data_jobs import DataJobs
from relurates.run.job import Task
from relurates.run.plan import plan
from relurates.run.run import Run
from relurates.sweep.batch import Batch
from relurates.sweep.cell import Cell
from relurates.sweep.runner import run_batch
from relurates.sweep.sweep import Handover, Sweep


@dataclass
class CellJobs:
    run: Run
    data_jobs: DataJobs
    sweeps: dict[str, Sweep] = field(default_factory=dict)

    def sweep(self, study: str) -> Sweep:
        if study not in self.sweeps:
            request = self.run.request
            as_in_rules = os.path.abspath if self.run.folder.is_absolute() else os.path.relpath
            self.sweeps[study] = Sweep(
                folder=self.run.folder / study / "batches",
                cells=self.run.cells[study],
                machine=self.run.machine(self.run.device if self.run.studies[study].uses_gpu else "cpu"),
                run_name=self.run.name,
                is_forced=partial(self.is_forced, study),
                is_look=self.run.config.partial,
                named=frozenset(map(as_in_rules, request.targets | request.forced)),
            )
        return self.sweeps[study]

    def is_forced(self, study: str, cell: Cell) -> bool:
        """Forcing a rule that a cell depends on computes the cell again, in a batch."""
        own = self.run.studies[study]
        forced = self.run.request.forced
        if self.run.request.forces_all or own.cell_rule in forced:
            return True
        if own.cpu_rule in forced and not cell.placed(self.sweeps[study].machine).gpu:
            return True
        return bool(forced and cell.source and forced.intersection(cell.source.problem.stages))

    def assign_task(self, study: str, run: str) -> Task:
        sweep = self.sweep(study)
        work = partial(write_json, sweep.assignments, sweep.folder / f"{run}.json")
        return Task(f"{len(sweep.pending):,} {study} cells", work)

    def batch(self, study: str, batch: str = "", cell: str = "") -> Batch:
        """A batch by its name, or that of one cell which was asked for by its path."""
        sweep = self.sweep(study)
        return sweep.batch(batch) if batch else sweep.single(f"{self.run.config.results}/{study}/cells/{cell}.json")

    def priority(self, study: str, batch: str = "", cell: str = "") -> float:
        """Earlier studies go first, so that their figures are drawn while the later ones still compute.

        A study's batches start in the order of their numbers.
        """
        later_studies = list(reversed(self.run.studies)).index(study)
        number = int(batch.rpartition("-")[2] or 1)
        return later_studies + 1 / number

    def inputs(self, study: str, batch: str = "", cell: str = "") -> list[str]:
        receipts = self.data_jobs.receipts(self.batch(study, batch, cell).inputs)
        return [self.sweep(study).assignments_file(batch), *receipts] if batch else receipts

    def task(self, study: str, batch: str = "", cell: str = "") -> Task:
        sweep = self.sweep(study)
        cells = self.batch(study, batch, cell)
        handover = sweep.handover(batch) if batch else Handover()
        work = partial(run_batch, cells, self.run.request.latency_seconds, handover)
        return Task(f"{self.run.studies[study].activity} {cells}", work)

    def plan(self) -> str:
        return plan([(self.run.studies[study], self.sweep(study)) for study in self.run.config.chosen_studies])
