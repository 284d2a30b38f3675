"""A user's own labelled rows. The reader is imported on use, since it is slow to load."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from relurates.base.errors import InputError
from relurates.base.settings import Positive, UserFile
from relurates.problems.data_file import DataFile
from relurates.problems.dataset import Dataset
from relurates.problems.proxy import Proxy
from relurates.problems.split import pool_scaling
from relurates.reading.layout import Layout


class TableProxy(Proxy):
    """Φ0 for a table, whose few features need a larger step than images do."""

    learning_rate: Positive = 1e-4
    """Adam's step size."""


class Table(Layout, Dataset):
    """Your own labelled rows."""

    kind: str = "table"
    is_scaled = True

    path: UserFile
    """A CSV, TSV, Parquet or `.npz` file."""
    proxy: TableProxy = TableProxy()
    """How Φ0 is trained."""

    def files(self, downloads: Path) -> list[DataFile]:
        return [DataFile.read(self.path, "path")]

    def dimension(self) -> int:
        from relurates.reading.labelled import count_features

        return count_features(self.path, self)

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> np.ndarray:
        from relurates.reading.labelled import read_labelled

        x, label = read_labelled(self.path, self)
        try:
            return self.split(x, label, seed)
        except InputError as error:
            raise InputError(f"{self.path}: column {self.label!r}: {error}") from None

    def scaling(self, seed: int) -> np.ndarray:
        from relurates.reading.labelled import read_labelled

        x, label = read_labelled(self.path, self)
        return pool_scaling(x, label, seed, self.test_fraction)

    def pool_rows(self, dim: int) -> int:
        """Guessed from the size of the file."""
        return self.grown(self.path.stat().st_size // (8 * dim))
