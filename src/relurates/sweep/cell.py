"""The unit of work."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, Self

from relurates.learners.cost import Cost
from relurates.sweep.machine import Machine
from relurates.sweep.revisions import Part
from relurates.sweep.source import Prepared, Source
from relurates.training.checkpoint import Checkpoint
from relurates.training.settings import CPU

Result = dict[str, Any]


class Cell(ABC):
    """One point of a study's grid. Its `path` holds a hash of everything else that decides its result."""

    path: str
    # Its place in the grid, as columns of cells.csv.
    parameters: dict[str, Any]

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """All else that decides its result."""

    @property
    @abstractmethod
    def parts(self) -> list[Part]:
        """The code that decides its result."""

    @property
    @abstractmethod
    def cost(self) -> Cost: ...

    @property
    @abstractmethod
    def group(self) -> dict[str, Any]:
        """The columns of its row in the plan."""

    @classmethod
    @abstractmethod
    def compute(cls, stack: Sequence[Self], checkpoints: Sequence[Checkpoint]) -> Iterable[Result]:
        """The result of each cell of a stack, in order. A result with `rows` stands for several rows of cells.csv."""

    @property
    def name(self) -> str:
        """Its path within the study's cells, without the hash."""
        *_, folder, _, file = self.path.split("/")
        return f"{folder}/{file}"

    def placed(self, machine: Machine) -> Machine:
        """The machine as this cell uses it: with its GPU, or without."""
        return machine.without_gpu

    def start(self, machine: Machine) -> str:
        """Load what it needs, and return the name of the device that it will run on."""
        return CPU

    def skipped(self, machine: Machine) -> Result | None:
        """Its result if it cannot be computed. With `needs`, a larger machine could compute it."""
        return refused(self.cost, machine)

    @property
    def files_read(self) -> dict[str, str | None] | None:
        """If it has run code of the user's: the hashes of the files that this read, beyond those in its `path`."""
        return None

    def is_current(self, record: Mapping[str, Any]) -> bool:
        """Whether the stored `record` is what computing it now would give."""
        return True

    def reported(self, result: Result) -> Result:
        """Its stored result, as the config wants it in cells.csv."""
        return result

    def blank_rows(self) -> list[dict[str, Any]]:
        """Its rows of cells.csv while it has no result, apart from its `parameters`."""
        return [{}]

    @property
    def program(self) -> Hashable:
        """Equal for cells that are cheaper in one process, since they share a compiled program."""
        return self.path

    @property
    def process(self) -> str:
        """Cells share a job only if this is equal."""
        return "plain"

    @property
    def stack_key(self) -> Hashable:
        """Equal for cells that can train side by side, as a stack."""
        return self.path

    @property
    def test_set(self) -> tuple:
        """A job's cells go in the order of this, since neighbours share their data or their test points."""
        return ()

    @property
    def source(self) -> Source | None:
        return None

    @property
    def inputs(self) -> list[Prepared]:
        """The prepared files that it reads."""
        return []

    @property
    def model(self) -> str | None:
        """Where its fitted model is to be saved, if it is."""
        return None

    @property
    def prediction_bytes(self) -> int:
        """About how large the predictions are that it keeps."""
        return 0

    @property
    def saved_model(self) -> str | None:
        """That file, once it is there."""
        return None

    def __str__(self) -> str:
        return " ".join(f"{key}={value}" for key, value in self.parameters.items() if value is not None)


def refused(cost: Cost, machine: Machine) -> Result | None:
    needs = machine.needs(cost)
    reason = machine.refusal(**needs)
    return {"status": "skipped", "reason": reason, "needs": needs} if reason else None
