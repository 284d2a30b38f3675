"""The split for rows that are independent of each other."""

from typing import TYPE_CHECKING

import numpy as np

from relurates.data.splits.folds import RowFolds
from relurates.data.splits.split import Sides

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable


class RandomSplit(RowFolds):
    """Hold out the same share of each class at random."""

    kind: str = "random"

    def hold_out(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        return self.fold_of_rows(table, test_fraction, seed, is_shuffled=True)

    def clusters(self, table: LoadedTable, rows: np.ndarray) -> np.ndarray:
        return table.copies[rows]
