"""The points of one seed before the filter, and their file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from relurates.problems.blends import Blends

# The fields that only some pools have, with their types in the file.
EXTRAS = {"row": "i4", "cluster": "i4", "codes": "i4", "certainty": "f4"}


@dataclass(frozen=True)
class Pool:
    """The first `train` points are for training, and the others for testing.

    `distance` is None where Φ0 has to supply it, and `x` where a `GeometricProblem` places the points. The points
    of a user's table have its row numbers, or -1 if SMOTE made them, and a `cluster`: their split's unit
    on the training side, and its cluster on the test side.
    """

    x: np.ndarray | Blends | None
    label: np.ndarray
    distance: np.ndarray | None
    train: int
    row: np.ndarray | None = None
    cluster: np.ndarray | None = None
    codes: np.ndarray | None = None  # (points, columns): the values of a table's large categories, as numbers
    certainty: np.ndarray | None = None  # of each label, if a user's boundary has noise

    def __len__(self) -> int:
        return len(self.label)

    def points(self, rows: np.ndarray | slice) -> np.ndarray:
        assert self.x is not None
        return self.x[rows]

    def save(self, path: Path) -> None:
        """Blended images go into an archive. Other points are a record array, of which jobs read only their rows."""
        if isinstance(self.x, Blends):
            np.savez_compressed(path, label=self.label, train=self.train, **vars(self.x))
            return
        assert self.x is not None
        fields = [("x", "f4", self.x.shape[1:]), ("distance", "f4"), ("label", self.label.dtype), ("test", "?")]
        extras = {name: values for name in EXTRAS if (values := getattr(self, name)) is not None}
        records = np.zeros(len(self), fields + [(name, EXTRAS[name], own.shape[1:]) for name, own in extras.items()])
        for name, values in extras.items():
            records[name] = values
        records["x"] = self.x
        records["distance"] = np.nan if self.distance is None else self.distance
        records["label"] = self.label
        records["test"][self.train :] = True
        np.save(path, records)

    @classmethod
    def load(cls, path: Path) -> Self:
        if path.suffix == ".npz":
            with np.load(path) as archive:
                return cls(Blends.load(archive), archive["label"], None, int(archive["train"]))
        records = np.load(path, mmap_mode="r")
        train = int(np.searchsorted(records["test"], True))
        extras = {name: records[name] for name in EXTRAS if name in records.dtype.names}
        return cls(records["x"], records["label"], records["distance"], train, **extras)
