"""The contract of a split: for a seed, the training rows in order, the test rows, and which are correlated."""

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
    clusters: np.ndarray  # a number for each test row, which rows whose errors are correlated share


class Split(Section, ABC):
    """A way to choose the rows that stand for new data."""

    kinds_package = "relurates.data.splits.kinds"

    kind: str

    @abstractmethod
    def sides(self, table: "LoadedTable", test_fraction: float, rng: np.random.Generator) -> Sides: ...

    def training_rows(self, table: "LoadedTable", test_fraction: float) -> int:
        """How many rows the training side has for every seed."""
        return len(self.sides(table, test_fraction, np.random.default_rng(0)).train)

    def sample(self, available: int, size: int, rng: np.random.Generator) -> np.ndarray:
        """The positions on the training side of a sample of this size, in random order."""
        return rng.choice(available, size, replace=False)
