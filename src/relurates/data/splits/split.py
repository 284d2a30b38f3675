"""The contract of a split: for a seed, the training rows in order, the test rows, and which rows belong together."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from relurates.base.settings import Section

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable


@dataclass(frozen=True)
class Sides:
    """Row numbers of a table, counted from 0."""

    train: np.ndarray
    test: np.ndarray


class Split(Section, ABC):
    """A way to choose the rows that stand for new data."""

    kinds_package = "relurates.data.splits.kinds"

    kind: str

    @abstractmethod
    def hold_out(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        """The sides of a table that comes with no test set."""

    @abstractmethod
    def clusters(self, table: LoadedTable, rows: np.ndarray) -> np.ndarray:
        """A number for each of one side's `rows`, which the rows that depend on each other share."""

    def sides(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        if not table.is_test.any():
            return self.hold_out(table, test_fraction, seed)
        return Sides(np.flatnonzero(~table.is_test), np.flatnonzero(table.is_test))

    def training_rows(self, table: LoadedTable, test_fraction: float) -> int:
        """How many rows every seed can train on."""
        return len(self.sides(table, test_fraction, 0).train)

    def units(self, table: LoadedTable, rows: np.ndarray, test_fraction: float) -> np.ndarray:
        """What `sample` needs to know of each training row. By default its cluster, numbered from 0."""
        return np.unique(self.clusters(table, rows), return_inverse=True)[1]

    def largest_size(self, units: np.ndarray) -> int:
        return len(units)

    def sample(self, units: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """The positions of a sample among the training rows."""
        return rng.choice(len(units), size, replace=False)
