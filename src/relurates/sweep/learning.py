"""The cell of a learning curve: one learner on one sample of one problem."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from relurates.base.digests import digest
from relurates.base.fingerprint import fingerprint
from relurates.learners.cost import Cost
from relurates.learners.learner import Learner
from relurates.problems.problem import ShortageError, Workload
from relurates.sweep.cell import Cell, Result, refused
from relurates.sweep.experiment import run_experiment, start_learner
from relurates.sweep.identity import code_name
from relurates.sweep.machine import Machine
from relurates.sweep.revisions import Part
from relurates.sweep.source import Source
from relurates.training.checkpoint import Checkpoint

EXPERIMENT = ("relurates.sweep.experiment:start_learner", "relurates.sweep.experiment:run_experiment")


@dataclass(frozen=True, eq=False)
class Setup:
    """What the cells of one problem and one learner share."""

    source: Source
    learner: Any
    keys: dict[str, Any]  # the settings of both that decide the results
    keep_models: bool = False
    workloads: dict[tuple[float, int], Workload] = field(default_factory=dict)

    @cached_property
    def parts(self) -> list[Part]:
        sections = {"problem": self.source.problem, "learner": self.learner}
        return [Part(f"{own.kind} {role}", fingerprint(*EXPERIMENT, type(own))) for role, own in sections.items()]

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.keys | {"code": code_name(self.source.study, self.parts)}

    @cached_property
    def folder(self) -> str:
        return f"{self.source.cells_folder}/{digest(self.settings)}"

    def workload(self, gamma: float, size: int) -> Workload:
        if (gamma, size) not in self.workloads:
            self.workloads[gamma, size] = self.source.problem.workload(self.source.dim, size, gamma)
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
    title: str = ""

    def __post_init__(self) -> None:
        self.path = f"{self.stack_key}_seed{self.seed}.json"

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

    def start(self, machine: Machine) -> str:
        return start_learner(self, machine)

    @classmethod
    def compute(cls, stack: Sequence[Self], checkpoints: Sequence[Checkpoint]) -> Iterator[Result]:
        return run_experiment(stack, checkpoints)

    def skipped(self, machine: Machine) -> Result | None:
        """Now that the data is there, an unfiltered cell's cost follows from its measured exponent."""
        population = self.source.population(self.seed, self.gamma)
        width: dict[str, int] = {}
        try:
            cost = self.learner.cost(replace(self.workload, margin_exponent=population.margin_exponent))
            width = {"width": cost.width} if cost.width else {}
            population.check_size(self.size)
        except ShortageError as shortage:
            return width | {"status": "skipped", "reason": str(shortage)}
        refusal = refused(cost, machine)
        return width | refusal if refusal else None

    @cached_property
    def program(self) -> Hashable:
        return self.learner.program(self.workload) or self.path

    @property
    def stack_key(self) -> str:
        return f"{self.setup.folder}/{self.curve_name}_n{self.size}"

    @property
    def test_set(self) -> Hashable:
        return self.source.name, self.gamma, self.seed

    @property
    def inputs(self) -> list[str]:
        return self.source.prepared(self.seed) + ([self.scaling_file] if self.scaling_file else [])

    @property
    def model(self) -> str | None:
        suffix = self.learner.model_suffix
        return self.path.removesuffix(".json") + suffix if suffix and self.setup.keep_models else None

    @property
    def scaling_file(self) -> str | None:
        """The file by which its saved model scales a user's columns."""
        is_needed = self.model and self.source.problem.is_scaled
        return self.source.stage_file("scaling", self.seed) if is_needed else None

    def __str__(self) -> str:
        return f"{self.title} n={self.size} seed={self.seed}" if self.title else super().__str__()
