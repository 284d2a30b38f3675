"""The split for several rows of each subject."""

from typing import TYPE_CHECKING

import numpy as np

from relurates.data.splits.folds import fold, in_shuffled_clusters
from relurates.data.splits.split import Sides, Split

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable


class GroupSplit(Split):
    """Hold out whole subjects, evenly by the commonest class of each. More data means more subjects."""

    kind: str = "group"

    def hold_out(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        strata = commonest(table.strata, table.units)
        is_held_out = fold(strata, np.ones(len(strata), int), test_fraction, seed)[table.units]
        return Sides(np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out))

    def clusters(self, table: LoadedTable, rows: np.ndarray) -> np.ndarray:
        return table.units[rows]

    def largest_size(self, units: np.ndarray) -> int:
        return int(units.max()) + 1

    def sample(self, units: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """Subject by subject, so that a learner which validates on its last rows does so on other subjects."""
        order, ranks = in_shuffled_clusters(units, rng)
        return order[ranks < size]


def commonest(strata: np.ndarray, subjects: np.ndarray) -> np.ndarray:
    """For each subject, the stratum that most of its rows have."""
    width = strata.max() + 1
    pairs, counts = np.unique(subjects * width + strata, return_counts=True)
    pairs = pairs[np.argsort(-counts, kind="stable")]
    _, first = np.unique(pairs // width, return_index=True)
    return pairs[first] % width
