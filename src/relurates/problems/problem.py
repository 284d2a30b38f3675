"""The contract of a problem: where samples come from, and how a predictor is tested."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from relurates.base.settings import Section
from relurates.measures.predictions import Predictions
from relurates.problems.data_file import DataFile
from relurates.problems.pool import Pool
from relurates.training.protocols import Protocol

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable

# Points (n, d) -> predictions (n,). A classifier gives class numbers, a score for each class (n, classes), or for
# two classes a logit, which means class 1 where it is at least 0.
Predictor = Callable[[np.ndarray], np.ndarray]
# What a problem finds out about its data, as JSON's values. `dim` is its number of features.
Facts = dict[str, Any]

# The margin exponent of a positive density at the boundary. It stands in wherever none has been measured.
NATURAL_EXPONENT = 1.0


@dataclass(frozen=True)
class Sample:
    """A cell's training data, and what a learner may know of where it came from."""

    x: np.ndarray  # (n, d)
    y: np.ndarray  # (n,)
    seed: int
    axes: tuple[float, ...]  # the cell's place in the grid; `generator("purpose", *axes)` is a stream of its own
    margin_exponent: float | None = None  # of a classification problem
    smoothness: float | None = None  # of a regression target; None is the variation space
    classes: int = 2  # 0 for regression. Two classes are False and True, and more are numbered from 0
    is_standardised: bool = False  # whether x is a table's encoded rows
    is_balanced: bool = False  # whether the risk weighs every class alike
    rows: np.ndarray | None = None  # (n,): the rows of a user's table that it is, counted from 0
    groups: np.ndarray | None = None  # (n,): a number for each row's subject, if the table has subjects
    table: Callable[[], LoadedTable] | None = None  # reads the table that the `rows` are of
    encoder: Any = None  # the transformer that was fitted on this sample for its last inputs, if there is one

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(frozen=True)
class Fit:
    """What a learner made of one sample."""

    predict: Predictor | None  # None if the fit came to nothing; `columns` then has a `status` and a `reason`
    columns: dict[str, Any] = field(default_factory=dict)  # the learner's own, for cells.csv
    model: Any = None  # for `Learner.save`
    probabilities: Predictor | None = None  # of each class (n, classes), if a classifier has them
    scores: Predictor | None = None  # (n, classes), higher for a likelier class, if it has those but no probabilities
    takes_columns: bool = False  # whether its predictors take rows of the table's `raw` frame, and not points


@dataclass(frozen=True)
class Workload:
    """What is known of a cell before its sample is drawn, for estimating its cost."""

    size: int
    dim: int
    live_inputs: int  # those that are not zero throughout a sample
    test_points: int
    pool_bytes: int = 0
    classes: int = 2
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

    def evaluate(self, fit: Fit, sample: Sample) -> tuple[dict[str, Any], Predictions | None]:
        """The same, and the predictions if they are to be kept."""
        assert fit.predict
        return self.measure(fit.predict, sample), None

    def check_size(self, size: int) -> None:  # noqa: B027
        """Raise `ShortageError` if the cell with this n cannot be run."""


class Problem(Section, ABC):
    """A source of samples, with its settings."""

    # Whether each cell draws its own sample and test points. If not, the cells of a seed are correlated.
    independent_cells: ClassVar[bool] = False
    # What is run on it, unless the config says otherwise.
    usual_protocol: ClassVar[Protocol] = "paper"
    compared_protocols: ClassVar[tuple[Protocol, ...]] = ()
    usual_yardsticks: ClassVar[tuple[str, ...]] = ("linear",)
    # The keys that do not decide the prepared data: they choose cells, say how those are tested, or name files.
    grid_keys: ClassVar[set[str]] = {"gammas", "sizes", "seeds"}
    testing_keys: ClassVar[set[str]] = {"test_size", "risk_points", "measure", "noise", "tsybakov"}
    file_keys: ClassVar[set[str]] = {"path", "depends"}

    @property
    def title(self) -> str:
        """The name of its code, among the parts that have revisions."""
        return self.kind  # type: ignore[attr-defined]

    @property
    def stages(self) -> tuple[str, ...]:
        """The stages that a seed's data goes through, in order."""
        return ()

    @property
    def stage_files(self) -> dict[str, str]:
        """The file of each stage that a rule prepares."""
        names = {"pool": "pool.npy", "proxy": "proxy.npz", "filter": "filter.npy"}
        return {stage: names[stage] for stage in self.stages}

    def stage_bytes(self, facts: Facts) -> dict[str, int]:
        """About how large each stage's file is, for one seed."""
        rows = facts["rows"]
        inputs = self.workload(facts, 1, 1).dim
        return {"pool": rows * (4 * inputs + 8), "proxy": 16 * rows, "filter": 12 * rows}

    def load_pool(self, folder: Path, seed: int) -> Pool:
        return Pool.load(folder / self.stage_files["pool"])

    @abstractmethod
    def inspect(self) -> Facts:
        """Check the data, and find out what planning needs."""

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        """The problem with its unset keys chosen. `needs_exponent` says whether a learner uses the margin exponent."""
        return self

    @abstractmethod
    def workload(self, facts: Facts, size: int, gamma: float) -> Workload: ...

    @abstractmethod
    def population(self, folder: Path, seed: int, gamma: float) -> Population:
        """The distribution of this seed and γ. `folder` holds what the `stages` have prepared."""

    def yardsticks_for(self, facts: Facts) -> tuple[str, ...]:
        return self.usual_yardsticks

    def lower_bound(self, size: int, gamma: float) -> float:
        """The mean risk that no learner can beat with a sample of this size. NaN if none is known.

        This may run a user's code, so planning must not ask.
        """
        return np.nan

    def files(self, downloads: Path) -> list[DataFile]:
        """The files that its data is made from. One that has to be fetched belongs in `downloads`."""
        return []
