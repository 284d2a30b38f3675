"""The contract of a problem: where samples come from, and how a predictor is tested."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from relurates.base.settings import Section
from relurates.problems.data_file import DataFile

# Points (n, d) -> outputs (n,). A classifier's outputs are logits, and its class is 1 where they are at least 0.
Predictor = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Sample:
    """A cell's training data, and what a learner may know of where it came from."""

    x: np.ndarray  # (n, d)
    y: np.ndarray  # (n,)
    seed: int
    axes: tuple[float, ...]  # the cell's place in the grid; `generator("purpose", *axes)` is a stream of its own
    margin_exponent: float | None = None  # of a classification problem
    smoothness: float | None = None  # of a regression target; None is the variation space


@dataclass(frozen=True)
class Workload:
    """What is known of a cell before its sample is drawn, for estimating its cost."""

    size: int
    dim: int
    live_inputs: int  # those that are not zero throughout a sample
    test_points: int
    pool_bytes: int = 0
    margin_exponent: float | None = None
    smoothness: float | None = None


class ShortageError(Exception):
    """There is too little data for a cell, which is then skipped. The message says why."""


class Population(ABC):
    """The distribution of one (problem, seed, γ)."""

    margin_exponent: float | None = None

    @abstractmethod
    def sample(self, size: int) -> Sample:
        """The training data of the cell with this n. Every learner gets the same."""

    @abstractmethod
    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        """The cell's `risk`, and its other columns that do not depend on the kind of learner."""

    def check_size(self, size: int) -> None:  # noqa: B027
        """Raise `ShortageError` if the cell with this n cannot be run."""


class Problem(Section, ABC):
    """A source of samples, with its settings."""

    # The rules that prepare a seed's data, in order.
    stages: ClassVar[tuple[str, ...]] = ()
    # Whether each cell draws its own sample and test points. If not, the cells of a seed are correlated.
    independent_cells: ClassVar[bool] = False

    @abstractmethod
    def dimension(self) -> int:
        """The input dimension d, found without reading all the data."""

    @abstractmethod
    def workload(self, dim: int, size: int, gamma: float) -> Workload: ...

    @abstractmethod
    def population(self, folder: Path, seed: int, gamma: float) -> Population:
        """The distribution of this seed and γ. `folder` holds what the `stages` have prepared."""

    def files(self, downloads: Path) -> list[DataFile]:
        """The files that its data is made from. One that has to be fetched belongs in `downloads`."""
        return []
