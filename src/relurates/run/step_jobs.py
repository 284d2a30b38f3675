"""The jobs that make tables, figures and the report."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from relurates.base.digests import digest
from relurates.base.fingerprint import fingerprint
from relurates.run.cell_jobs import CellJobs
from relurates.run.job import Task
from relurates.run.planned_step import Gathering, PlannedStep
from relurates.run.run import Run
from relurates.studies.step import Step
from relurates.sweep.stamps import read_stamp


@dataclass
class StepJobs:
    run: Run
    cell_jobs: CellJobs
    planned_steps: dict[str, PlannedStep] = field(default_factory=dict)

    def planned(self, name: str) -> PlannedStep:
        if name not in self.planned_steps:
            step = self.run.steps[name]
            wanted = {argument: path for argument, path in step.may_read.items() if self.is_wanted(path)}
            self.planned_steps[name] = PlannedStep(
                step=step,
                folder=self.run.folder,
                reads=step.reads | wanted,
                code=fingerprint(PlannedStep, step.function, *step.classes),
                config=self.table_settings,
                receipts=self.receipts(step),
                latency_seconds=self.run.request.latency_seconds,
                follows_cells=bool(step.gathers or step.reads or step.follows),
                gathering=self.gathering(step) if step.gathers else None,
                figures=self.run.config.figures if step.draws else None,
            )
        return self.planned_steps[name]

    @cached_property
    def table_settings(self) -> dict[str, str]:
        """For each table, a hash of the settings and data that decide it."""
        hashes: dict[str, str] = {}
        for study, steps in self.run.study_steps.items():
            data = [source.hashes for source in self.run.sources.values() if source.study == study]
            for step in steps:
                own = digest(step.settings, data, [hashes[path] for path in step.reads.values()])
                hashes |= {path: own for path in step.paths if path.endswith(".csv")}
        return hashes

    def gathering(self, step: Step) -> Gathering:
        columns = self.run.studies[step.study].columns
        return Gathering(self.run.cells[step.study], columns, is_look=self.run.config.partial)

    def receipts(self, step: Step) -> list[str]:
        receipts = self.cell_jobs.data_jobs.receipts(step.prepared)
        if step.gathers:
            sweep = self.cell_jobs.sweep(step.study)
            receipts += map(sweep.receipt, sweep.batches)
        if not receipts and (stamp := read_stamp(self.run.folder, step.name)):
            # Without this workflow's profile, Snakemake runs a job again if its inputs are not the same files.
            return [receipt for receipt in stamp.receipts if Path(receipt).exists()]
        return receipts

    def is_wanted(self, table: str) -> bool:
        """Whether a step may read this table of another study: only if that computes no cell unasked."""
        study = Path(table).parts[0]
        targets = self.run.request.targets
        if study in targets:
            return True
        if study not in self.run.config.chosen_studies:
            return False
        asks_for_all = not targets or bool(targets & {"all", "page", f"{self.run.folder}/report.html"})
        return asks_for_all or not self.cell_jobs.sweep(study).pending

    def inputs(self, name: str) -> list[str]:
        planned = self.planned(name)
        inputs = planned.inputs + planned.receipts
        if planned.gathering:
            sweep = self.cell_jobs.sweep(planned.step.study)
            inputs += sorted(sweep.named & sweep.by_path.keys())
        return inputs

    def must_run(self, name: str) -> bool:
        """Whether a step has to run although its outputs may exist and be newer than its inputs."""
        planned = self.planned(name)
        has_batches = planned.gathering is not None and bool(self.cell_jobs.sweep(planned.step.study).batches)
        return has_batches or not planned.is_up_to_date()

    def task(self, name: str) -> Task:
        step = self.run.steps[name]
        return Task(f"{step.study or 'report'}: {step.description.removesuffix('.')}", self.planned(name).run)
