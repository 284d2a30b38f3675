"""A user's own boundary: a Python file with `signed_distance(x)` and, optionally, `sample(count, dim, rng)`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.base.settings import Positive, UserFile, Whole
from relurates.problems.classification import ClassificationProblem, PoolSize
from relurates.problems.data_file import DataFile
from relurates.problems.pool import Pool
from relurates.problems.problem import Facts
from relurates.problems.user_code import call, listed_files, run_file

MAX_VALUES = 10**8  # points × dimensions


class Custom(ClassificationProblem):
    """Your own boundary, as a Python file."""

    kind: str = "custom"

    path: UserFile
    """A file that defines `signed_distance(x)` and, if you wish, `sample(count, dim, rng)`."""
    dim: Annotated[Whole, Field(ge=1, le=100_000)]
    """Input dimension d."""
    depends: list[UserFile] = []
    """Files that only [compiled code](../docs/own-data.md#files-that-your-code-reads) opens for yours."""
    radius: Positive | None = None
    """The filter's c: points farther from the boundary all survive. Unset, the median distance."""
    train_pool: PoolSize = 200_000
    """Training points before the filter."""
    test_pool: PoolSize = 500_000
    """Test points before the filter."""

    def inspect(self) -> Facts:
        rows = self.train_pool + self.test_pool
        if self.dim * rows > MAX_VALUES:
            raise InputError(
                f"dim × (train_pool + test_pool) should be at most {MAX_VALUES:,}. Make the pools smaller."
            )
        return {"dim": self.dim, "rows": rows}

    def files(self, downloads: Path) -> list[DataFile]:
        return listed_files(self.path, self.depends)

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> Pool:
        points = []
        offsets = []
        for side, count in (("train", self.train_pool), ("test", self.test_pool)):
            x, offset = draw_side(self.path, count, self.dim, generator("custom", side, seed))
            points.append(x)
            offsets.append(offset)
        offset = np.concatenate(offsets)
        return Pool(np.concatenate(points), offset > 0, np.abs(offset), self.train_pool)

    def filter_distances(self, pool: Pool, folder: Path) -> tuple[np.ndarray, float]:
        distance, median = super().filter_distances(pool, folder)
        return distance, self.radius or median


def uniform_cube(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    return rng.random((count, dim))


def draw_side(path: Path, count: int, dim: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Points (count, dim) from the user's file, and their signed distances."""
    functions = run_file(path)
    if "signed_distance" not in functions:
        raise InputError(f"{path} should define signed_distance(x), from points (n, d) to distances (n,)")
    points = call(path, functions.get("sample", uniform_cube), count, dim, rng)
    points = checked(points, (count, dim), path, "sample").astype(np.float32)
    # The labels must be those of the rounded points that the network will see.
    offset = call(path, functions["signed_distance"], points.astype(float))
    offset = checked(offset, (count,), path, "signed_distance")
    if not ((offset > 0).any() and (offset < 0).any()):
        raise InputError(f"{path}: signed_distance should be positive for one class and negative for the other")
    return points, offset


def checked(values: Any, shape: tuple[int, ...], path: Path, function: str) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != shape or array.dtype.kind not in "fiu":
        raise InputError(
            f"{path}: {function} should return numbers of shape {shape}, not {array.dtype} of shape {array.shape}"
        )
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0, 0]
        raise InputError(f"{path}: {function} returned a value that is not finite, in row {row}")
    return array
