"""One run of the workflow: its cells, its steps, and the task of each job. The rules only ask it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import IO, Any

from relurates.base.digests import digest
from relurates.base.errors import ChangedError
from relurates.base.files import write_json
from relurates.base.fingerprint import fingerprint
from relurates.problems.download import MNIST_SHA256, MNIST_URL, download
from relurates.problems.stages import STAGE_FILES
from relurates.reporting.contents import page_step
from relurates.reporting.plan import plan
from relurates.run.config import STUDIES, Config
from relurates.run.job import Task
from relurates.run.look import ASIDE, must_look_aside
from relurates.run.occupancy import occupy
from relurates.run.request import Request
from relurates.run.step_job import Gathering, StepJob
from relurates.studies.step import Step
from relurates.studies.study import Study
from relurates.sweep.batch import Batch
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.runner import run_batch
from relurates.sweep.source import Source
from relurates.sweep.stamps import read_stamp
from relurates.sweep.sweep import Sweep

STEP_CODE = "relurates.run.step_job:StepJob"


class Run:
    """`read_request` is called only once the rules are read, since Snakemake knows nothing of the command before.

    A cluster node reads the workflow afresh. It is not the `planner`, and takes its batch from the planner's file.
    """

    def __init__(
        self, config: Config, read_request: Callable[[], Request], is_planner: bool = True, locked: Iterable[str] = ()
    ) -> None:
        self.config = config
        self.read_request = read_request
        self.name = datetime.now().strftime("%Y%m%d-%H%M%S-%f") if is_planner else None
        self.studies: dict[str, Study] = {name: config.study(name) for name in STUDIES}
        self.plan_cells(output=config.results)
        if config.partial and must_look_aside(config.results, self.cells, locked):
            self.plan_cells(output=config.results / ASIDE)

        self.study_steps = {name: study.steps(self.cells[name]) for name, study in self.studies.items()}
        shown = [(self.studies[name], self.study_steps[name]) for name in config.studies]
        every_step = [step for steps in self.study_steps.values() for step in steps]
        self.steps = {step.name: step for step in [*every_step, page_step(shown, self.shown_settings(), self.folder)]}
        self.lock: IO | None = None
        self.sweeps: dict[str, Sweep] = {}
        self.step_jobs: dict[str, StepJob] = {}

    def plan_cells(self, output: Path) -> None:
        self.folder = output
        places = Places(self.config.results, output)
        self.cells: dict[str, list[Cell]] = {name: study.cells(places) for name, study in self.studies.items()}

    def shown_settings(self) -> dict[str, Any]:
        general = self.config.model_dump(mode="json", include={"results", "resources"})
        return general | {name: self.studies[name].used_settings() for name in self.config.studies}

    @cached_property
    def request(self) -> Request:
        return self.read_request()

    def begin(self) -> None:
        """Check the results folder and mark it as in use, if this process is going to write there."""
        if self.request.executes and not self.lock:
            self.lock = occupy(self.folder)

    def rule_names(self) -> list[str]:
        cell_rules = [study.cell_rule + ending for study in self.studies.values() for ending in ("", "_cell")]
        return [*STAGE_FILES, *cell_rules, *self.steps, *self.studies, "all"]

    def machine(self, rule: str = "") -> Machine:
        make = Machine.remote if self.request.on_cluster else Machine.local
        return make(self.config.resources, self.request.jobs, rule in self.request.gpu_rules)

    # Preparing data

    @cached_property
    def sources(self) -> dict[tuple[str, str], Source]:
        """Those with data to prepare, by study and name."""
        sources = {cell.source for cells in self.cells.values() for cell in cells}
        return {(source.study, source.name): source for source in sources if source and source.problem.stages}

    def source(self, study: str, problem: str, version: str) -> Source:
        source = self.sources.get((study, problem))
        if not (source and source.version == version):
            raise ChangedError(
                f"{problem}/{version} is not data of this config, its files and this code. If this is a queued job, "
                "one of them has changed since this run was planned. Run the same command again."
            )
        return source

    def stage_inputs(self, stage: str, study: str, problem: str, version: str, seed: str) -> list[str]:
        """A user's files are not among them: their hashes are in the `version`, and their paths may hold braces."""
        source = self.source(study, problem, version)
        if stage == "pool":
            return self.own([str(file.path) for file in source.files if file.is_download])
        stages = source.problem.stages
        earlier = stages[: stages.index(stage)] if stage in stages else ["pool"]
        return [source.stage_file(name, int(seed)) for name in earlier]

    def preparing(self, stage: str, study: str, problem: str, version: str, seed: str) -> Task:
        return Task(stage, partial(self.source(study, problem, version).prepare, stage, int(seed)))

    def downloading(self) -> Task:
        return Task("MNIST", partial(download, MNIST_URL, MNIST_SHA256, self.folder / "downloads" / "mnist.npz"))

    def own(self, paths: list[str]) -> list[str]:
        """A look reads the sweep's prepared data, but must never make Snakemake write it again."""
        return [path for path in paths if Path(path).is_relative_to(self.folder)]

    # Computing cells

    def sweep(self, study: str) -> Sweep:
        if study not in self.sweeps:
            as_in_rules = os.path.abspath if self.folder.is_absolute() else os.path.relpath
            self.sweeps[study] = Sweep(
                folder=self.folder / study / "batches",
                cells=self.cells[study],
                machine=self.machine(self.studies[study].cell_rule),
                run_name=self.name,
                is_forced=partial(self.is_forced, study),
                is_look=self.config.partial,
                named=frozenset(map(as_in_rules, self.request.targets | self.request.forced)),
            )
        return self.sweeps[study]

    @cached_property
    def forced_folders(self) -> set[Path]:
        return {Path(os.path.abspath(path)).parent for path in self.request.forced}  # noqa: PTH100 (drops any "..")

    def is_forced(self, study: str, cell: Cell) -> bool:
        """Forcing a rule or a file that a cell depends on computes the cell again, in a batch."""
        forced = self.request.forced
        if self.request.forces_all or self.studies[study].cell_rule in forced:
            return True
        if not (forced and cell.source and cell.inputs):
            return False
        data_folder = Path(os.path.abspath(cell.inputs[0])).parent  # noqa: PTH100
        return bool(forced.intersection(cell.source.problem.stages)) or data_folder in self.forced_folders

    def assigning(self, study: str, run: str) -> Task:
        sweep = self.sweep(study)
        path = sweep.folder / f"{run}.json"
        return Task(f"{len(sweep.pending):,} {study} cells", partial(write_json, sweep.assignments, path))

    def batch(self, study: str, batch: str = "", cell: str = "") -> Batch:
        """A batch by its name, or that of one cell which was asked for by its path."""
        sweep = self.sweep(study)
        return sweep.batch(batch) if batch else sweep.single(f"{self.config.results}/{study}/cells/{cell}.json")

    def computing(self, study: str, batch: str = "", cell: str = "") -> Task:
        sweep = self.sweep(study)
        cells = self.batch(study, batch, cell)
        handover = (sweep.assignment(batch), sweep.receipt(batch)) if batch else ()
        return Task(f"{self.studies[study].activity} {cells}", partial(run_batch, cells, *handover))

    def plan(self) -> str:
        return plan({study: self.sweep(study) for study in self.config.studies})

    # Making tables and figures

    def outputs(self, steps: Iterable[Step]) -> list[str]:
        return [f"{self.folder}/{path}" for step in steps for path in step.paths]

    @cached_property
    def table_settings(self) -> dict[str, str]:
        """For each table, a hash of the settings and data that decide it."""
        hashes: dict[str, str] = {}
        for study, steps in self.study_steps.items():
            data = [source.hashes for key, source in sorted(self.sources.items()) if key[0] == study]
            for step in steps:
                own = digest(step.settings, data, [hashes[path] for path in step.reads.values()])
                hashes |= {path: own for path in step.paths if path.endswith(".csv")}
        return hashes

    def step_job(self, name: str) -> StepJob:
        if name not in self.step_jobs:
            step = self.steps[name]
            wanted = {argument: path for argument, path in step.may_read.items() if self.is_wanted(path)}
            job = StepJob(
                step=step,
                folder=self.folder,
                reads=step.reads | wanted,
                code=fingerprint(STEP_CODE, step.function, *step.classes),
                config=self.table_settings,
                follows_cells=bool(step.gathers or step.reads or step.follows),
            )
            self.step_jobs[name] = replace(job, gathering=self.gathering(step)) if step.gathers else job
        return self.step_jobs[name]

    def gathering(self, step: Step) -> Gathering:
        sweep = self.sweep(step.study)
        receipts = [sweep.receipt(name) for name in sweep.batches]
        if not receipts and (stamp := read_stamp(self.folder, step.name)):
            # By default, Snakemake runs a job again when its inputs are not the same files as last time.
            receipts = [receipt for receipt in stamp.receipts if Path(receipt).exists()]
        patience = None if self.config.partial else self.request.latency_seconds
        return Gathering(sweep.cells, self.studies[step.study].columns, receipts, patience)

    def is_wanted(self, table: str) -> bool:
        """Whether a step may read this table of another study: only if that computes no cell that was not asked for."""
        study = Path(table).parts[0]
        targets = self.request.targets
        if study in targets:
            return True
        if study not in self.config.studies:
            return False
        asks_for_all = not targets or bool(targets & {"all", "page", *self.outputs([self.steps["page"]])})
        return asks_for_all or not self.sweep(study).pending

    def step_inputs(self, name: str) -> list[str]:
        job = self.step_job(name)
        inputs = job.inputs + self.own(job.step.prepared)
        if job.gathering:
            sweep = self.sweep(job.step.study)
            inputs += job.gathering.receipts + sorted(sweep.named & sweep.by_path.keys())
        return inputs

    def must_run(self, name: str) -> bool:
        """Whether a step has to run although its outputs may exist and be newer than its inputs."""
        job = self.step_job(name)
        has_batches = job.gathering is not None and bool(self.sweep(job.step.study).batches)
        return has_batches or not job.is_up_to_date()

    def step_task(self, name: str) -> Task:
        return Task(self.steps[name].description.removesuffix("."), self.step_job(name).run)
