"""The split for a file whose neighbouring rows depend on each other, with no column to say how."""

from typing import TYPE_CHECKING

import numpy as np

from relurates.data.splits.folds import RowFolds, in_shuffled_clusters, positions, stretch_count
from relurates.data.splits.split import Sides

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable


class StretchSplit(RowFolds):
    """Hold out one stretch of each class's rows. More data means more stretches."""

    kind: str = "stretches"

    def hold_out(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        return self.fold_of_rows(table, test_fraction, seed, is_shuffled=False)

    def clusters(self, table: LoadedTable, rows: np.ndarray) -> np.ndarray:
        stretches = (stretch_count(rows, table) * positions(table.strata[rows])).astype(int)
        _, first, original_of = np.unique(table.copies[rows], return_index=True, return_inverse=True)
        return stretches[first][original_of]

    def sample(self, units: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """Whole stretches, and some rows of one more. Those are drawn at random, since classes may come in turn."""
        shuffled = rng.permutation(len(units))
        order, _ = in_shuffled_clusters(units[shuffled], rng)
        return shuffled[order[:size]]
