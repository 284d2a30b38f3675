"""Stratified folds of rows that must stay together.

Unlike those of scikit-learn's `StratifiedGroupKFold`, they hold out any share, and never more. So every seed has as
much to train on, and a curve has one largest size. They also take a class of a single row.
"""

from typing import TYPE_CHECKING

import numpy as np

from relurates.base.seeding import generator
from relurates.data.splits.split import Sides, Split

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable

# A table whose neighbouring rows depend on each other is cut into this many stretches, and a side into at least so few.
STRETCHES = 20
FEWEST_STRETCHES = 5


class RowFolds(Split):
    """A split into folds of rows. A row and its copies stay on one side."""

    def fold_of_rows(self, table: LoadedTable, test_fraction: float, seed: int, is_shuffled: bool) -> Sides:
        originals, original_of, sizes = np.unique(table.copies, return_inverse=True, return_counts=True)
        is_held_out = fold(table.strata[originals], sizes, test_fraction, seed, is_shuffled)[original_of]
        return Sides(np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out))

    def training_rows(self, table: LoadedTable, test_fraction: float) -> int:
        """A seed has a few more if copies do not fill its fold."""
        if table.is_test.any():
            return super().training_rows(table, test_fraction)
        return len(table.labels) - share_of(len(table.labels), test_fraction)


def share_of(count: int, fraction: float) -> int:
    """Rounded down, though not by round-off."""
    return int(fraction * count + 1e-9)


def fold(strata: np.ndarray, sizes: np.ndarray, fraction: float, seed: int, is_shuffled: bool = True) -> np.ndarray:
    """Mark the units that a seed tests on: at most this `fraction` of their `sizes`, evenly from the `strata`.

    Seeds take the folds in turn, so that all units are tested alike. Then the folds are cut anew.
    """
    room = share_of(sizes.sum(), fraction)
    is_held_out = np.zeros(len(sizes), bool)
    if not room:
        return is_held_out
    repeat, index = divmod(seed, int(sizes.sum() // room))
    rng = generator("split", repeat)
    order = rng.permutation(len(sizes)) if is_shuffled else np.arange(len(sizes))
    offsets = rng.random(strata.max() + 1)
    order = order[np.argsort(positions(strata[order], offsets[strata[order]]), kind="stable")]
    if repeat:
        order = np.roll(order, rng.integers(len(order)))
    ends = np.cumsum(sizes[order])
    starts = ends - sizes[order]
    is_held_out[order] = (starts >= index * room) & (ends <= (index + 1) * room)
    return is_held_out


def positions(strata: np.ndarray, offsets: np.ndarray | float = 0.5) -> np.ndarray:
    """How far through its own stratum each entry is, from 0 to 1."""
    counts = np.bincount(strata)
    ranks = np.empty(len(strata))
    ranks[np.argsort(strata, kind="stable")] = np.arange(len(strata))
    earlier_strata = np.cumsum(counts) - counts
    return (ranks - earlier_strata[strata] + offsets) / counts[strata]


def stretch_count(rows: np.ndarray, table: LoadedTable) -> int:
    return max(FEWEST_STRETCHES, round(STRETCHES * len(rows) / len(table.labels)))


def in_shuffled_clusters(clusters: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The positions of all rows, cluster by cluster in random order, and the rank of each one's cluster."""
    ranks = rng.permutation(clusters.max() + 1)[clusters]
    order = np.argsort(ranks, kind="stable")
    return order, ranks[order]
