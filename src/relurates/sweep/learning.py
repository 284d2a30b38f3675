"""The cell of a learning curve: one learner on one sample of one problem."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from relurates.base.digests import digest
from relurates.learners.cost import Cost
from relurates.learners.learner import Learner
from relurates.problems.data_file import DataFile
from relurates.problems.problem import ShortageError, Workload
from relurates.sweep.cell import Cell, Result, refused
from relurates.sweep.experiment import population_of, run_experiment
from relurates.sweep.files_read import Digests, are_unchanged, files_read
from relurates.sweep.machine import Machine
from relurates.sweep.migration import Settings, means_the_same, migrated
from relurates.sweep.revisions import Part, code_name
from relurates.sweep.source import Prepared, Source
from relurates.training.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class Setup:
    """What the cells of one problem and one learner share."""

    source: Source
    learner: Any
    keep_models: bool = False
    files: tuple[DataFile, ...] = ()  # of the learner
    is_yardstick: bool = False
    methods: dict[str, str] = field(default_factory=dict)  # that decide the results, and are no key of the config
    workloads: dict[tuple[float, int], Workload] = field(default_factory=dict)
    devices: list[str] = field(default_factory=list)

    @cached_property
    def parts(self) -> list[Part]:
        problem = self.source.problem
        sections = [(problem.title, "problem", problem), (self.learner.kind, "learner", self.learner)]
        parts = [Part.of(f"{name} {role}", run_experiment.__module__, type(own)) for name, role, own in sections]
        return parts + self.source.testing_parts

    @cached_property
    def settings(self) -> Settings:
        """All that decides the results, apart from a cell's place in the grid."""
        settings = self.keys()
        without_defaults = self.keys(exclude_defaults=True)
        for stored in self.source.stored_settings:
            if means_the_same(migrated(stored, self.source.name, self.parts), settings, without_defaults):
                return stored
        return settings

    def keys(self, exclude_defaults: bool = False) -> Settings:
        """The network's stand as they do in a study's config, and any other learner's as in a variant's."""
        problem = self.source.problem
        options = {"mode": "json", "exclude_defaults": exclude_defaults}
        data = {"data": self.source.settings} if problem.stages else {}
        testing = problem.model_dump(include=problem.testing_keys, **options)
        if self.learner.kind == "network":
            learner = self.learner.model_dump(exclude={"kind"}, **options)
        else:
            hashes = {"sha256": [file.digest for file in self.files]} if self.files else {}
            learner = {"learner": self.learner.model_dump(exclude={"path", "depends"}, **options) | hashes}
        return data | testing | learner | self.methods | {"code": code_name(self.parts)}

    @cached_property
    def folder(self) -> str:
        return f"{self.source.cells_folder}/{digest(self.settings)}"

    @property
    def description(self) -> str:
        """Of its learner on a user's table."""
        encoder = self.source.problem.encoder
        text = self.learner.description_for(len(self.source.facts["classes"]))
        return f"{text} Its encoder is {encoder}." if encoder else text

    def start(self, machine: Machine) -> str:
        """Start the learner once, on the files that it was planned with."""
        if not self.devices:
            with self.watching():
                device = self.learner.start(machine.gpu, machine.stack_size)
            for file in self.files:
                file.verify()
            self.devices.append(device)
        return self.devices[0]

    def watching(self) -> AbstractContextManager:
        """For a learner with code of the user's, note the files that it reads."""
        if not self.files:
            return nullcontext()
        return files_read(self.learner.process).watching(self.source.places.results / self.source.study)

    def workload(self, gamma: float, size: int) -> Workload:
        if (gamma, size) not in self.workloads:
            self.workloads[gamma, size] = self.source.problem.workload(self.source.facts, size, gamma)
        return self.workloads[gamma, size]


@dataclass(eq=False)
class LearningCell(Cell):
    setup: Setup
    gamma: float  # 0 for no margin filter
    size: int
    seed: int
    curve_name: str  # the start of its file's name
    parameters: dict[str, Any]
    plan_group: dict[str, Any]
    title: str

    def __post_init__(self) -> None:
        self.path = f"{self.stack_key}_seed{self.seed}.json"

    @property
    def name(self) -> str:
        return f"{self.source.name}/{self.parameters['variant']}/{Path(self.path).name}"

    @property
    def learner(self) -> Learner:
        return self.setup.learner

    @property
    def source(self) -> Source:
        return self.setup.source

    @property
    def settings(self) -> dict[str, Any]:
        return self.setup.settings

    @property
    def parts(self) -> list[Part]:
        return [*self.source.parts, *self.setup.parts]

    @property
    def workload(self) -> Workload:
        return self.setup.workload(self.gamma, self.size)

    @cached_property
    def cost(self) -> Cost:
        return self.learner.cost(self.workload)

    @property
    def group(self) -> dict[str, Any]:
        return self.plan_group

    def placed(self, machine: Machine) -> Machine:
        """By the seeds of the whole grid, so that the device does not depend on which of them are still to do."""
        return machine.for_cell(self.cost, self.source.problem.seeds) if machine.gpu else machine

    def start(self, machine: Machine) -> str:
        return self.setup.start(machine)

    @classmethod
    def compute(cls, stack: Sequence[Self], checkpoints: Sequence[Checkpoint]) -> Iterator[Result]:
        setup = stack[0].setup
        results = run_experiment(stack, checkpoints)
        for _ in stack:
            with setup.watching():
                result = next(results)
            for file in setup.files:
                if not file.is_code:  # code was loaded at the start, but data may have been read just now
                    file.verify()
            yield result

    @property
    def files_read(self) -> Digests | None:
        if not (self.setup.files or self.source.runs_users_code):
            return None
        planned = [*self.setup.files, *self.source.files]
        by_learner = files_read(self.learner.process).apart_from(file.path for file in planned)
        return by_learner | self.source.files_read(self.seed) | self.source.read_here()

    def is_current(self, record: Mapping[str, Any]) -> bool:
        """Nothing vouches for a cell of the user's learner that does not say what it read."""
        return are_unchanged(record["files_read"]) if "files_read" in record else not self.setup.files

    def skipped(self, machine: Machine) -> Result | None:
        """Now that the data is there, an unfiltered cell's cost follows from its measured exponent."""
        population = population_of(self)
        cost = self.learner.cost(replace(self.workload, margin_exponent=population.margin_exponent))
        width = {"width": cost.width} if cost.width else {}
        try:
            population.check_size(self.size)
        except ShortageError as shortage:
            return width | {"status": "skipped", "reason": str(shortage)}
        refusal = refused(cost, machine)
        return width | refusal if refusal else None

    @cached_property
    def program(self) -> Hashable:
        return self.learner.program(self.workload) or self.path

    @property
    def process(self) -> str:
        return self.learner.process

    @property
    def stack_key(self) -> str:
        return f"{self.setup.folder}/{self.curve_name}_n{self.size}"

    @property
    def test_set(self) -> tuple:
        return self.parameters["problem"], self.seed, self.gamma

    @property
    def inputs(self) -> list[Prepared]:
        return self.source.prepared(self.seed)

    @property
    def model(self) -> str | None:
        suffix = self.learner.model_suffix
        return self.path.removesuffix(".json") + suffix if suffix and self.setup.keep_models else None

    @property
    def predictions(self) -> str:
        """Where those for a table's test rows are kept."""
        return self.path.removesuffix(".json") + ".predictions.npz"

    @property
    def saved_model(self) -> str | None:
        """Only its job knows for sure which kind of model a user's file builds."""
        if not self.model:
            return None
        candidates = [self.model, *(self.path.removesuffix(".json") + suffix for suffix in (".keras", ".joblib"))]
        return next((path for path in candidates if Path(path).exists()), None)

    def __str__(self) -> str:
        return f"{self.title} n={self.size} seed={self.seed}"
