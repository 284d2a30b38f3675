"""Problems whose boundary is known in closed form."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from relurates.base.seeding import generator
from relurates.base.settings import Whole
from relurates.problems.classification import Known, PoolSize
from relurates.problems.data_file import DataFile
from relurates.problems.filter import draw_filter
from relurates.problems.noise import NoisyProblem, flipped
from relurates.problems.pool import Pool
from relurates.problems.population import FilteredPopulation
from relurates.problems.problem import Facts, Workload
from relurates.problems.risk import Labelled, Weighted

# The weighted estimate leaves out this much mass next to the boundary.
SMALLEST_LEVEL = 1e-12


@lru_cache(maxsize=1)
def uniform_pool(dim: int, reach: float, train: int, test: int, seed: int) -> Pool:
    """Distances that are uniform on (0, reach], and labels that alternate. A job's cells come seed by seed."""
    distances = []
    labels = []
    for side, count in (("train", train), ("test", test)):
        distances.append(reach * (1 - generator("distance", dim, side, seed).random(count)))
        labels.append(np.tile([False, True], count // 2 + 1)[:count])
    return Pool(None, np.concatenate(labels), np.concatenate(distances, dtype=np.float32), train)


@lru_cache(maxsize=1)
def uniform_filter(dim: int, reach: float, train: int, test: int, seed: int, radius: float) -> np.ndarray:
    distance = uniform_pool(dim, reach, train, test, seed).distance
    return draw_filter(np.asarray(distance, float), radius, seed)


class GeometricProblem(NoisyProblem):
    """A boundary along which a point's position is independent of its distance.

    The pool then holds distances alone and positions are drawn on use, so its size does not grow with d.
    """

    independent_cells = True
    reach: ClassVar[float]  # distances are uniform on (0, reach] before the filter
    radius: ClassVar[float]  # the filter's c; 0 keeps every point

    dim: Annotated[Whole, Field(ge=2, le=100_000)]
    """Input dimension d."""
    train_pool: PoolSize = 620_000
    """Training points before the filter. A fifth of the sphere's survive γ = 5."""
    test_pool: PoolSize = 2_030_000
    """Test points before the filter."""
    risk_points: Annotated[Whole, Field(ge=100, le=10**8)] = 65_536
    """Points of the weighted risk estimate."""

    @abstractmethod
    def place(self, offset: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Random points (n, d) at the signed distances `offset`. The label is 1 where that is positive."""

    @abstractmethod
    def quantile(self, level: np.ndarray, gamma: float) -> np.ndarray:
        """The distance within which the share `level` of the filtered distribution lies."""

    def survivor_distance(self, distance: np.ndarray, gamma: float) -> np.ndarray:
        """Where the pool's survivors lie at this γ."""
        return distance

    def known(self, gamma: float) -> Known:
        """The true exponent is that of the `quantile` next to the boundary."""
        levels = np.array([1, 2]) * SMALLEST_LEVEL
        nearer, farther = self.quantile(levels, gamma)
        return Known(bayes_risk=self.mean_flip, true_exponent=round(1 / np.log2(farther / nearer), 6))

    def inspect(self) -> Facts:
        return {"dim": self.dim, "rows": self.train_pool + self.test_pool}

    @property
    def stage_files(self) -> dict[str, str]:
        """None. Its pool and filter are drawn in a tenth of a second, and would take 48 MB a seed."""
        return {}

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> Pool:
        return uniform_pool(self.dim, self.reach, self.train_pool, self.test_pool, seed)

    def load_pool(self, folder: Path, seed: int) -> Pool:
        return self.draw_pool([], seed)

    def load_filter(self, folder: Path, seed: int) -> np.ndarray:
        return uniform_filter(self.dim, self.reach, self.train_pool, self.test_pool, seed, self.radius)

    def population(self, folder: Path, seed: int, gamma: float) -> GeometricPopulation:
        return GeometricPopulation(self, folder, seed, gamma)

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        test_points = self.counted_points(facts) + self.risk_points
        return replace(super().workload(facts, size, gamma), test_points=test_points, pool_bytes=30 * facts["rows"])


class GeometricPopulation(FilteredPopulation):
    """Survivors that get fresh positions at each use."""

    @property
    def dim(self) -> int:
        return self.problem.dim

    @property
    def bayes_risk(self) -> float:  # type: ignore[override]
        return self.problem.mean_flip

    def distance(self, rows: np.ndarray) -> np.ndarray:
        return self.problem.survivor_distance(super().distance(rows), self.gamma)

    def points(self, rows: np.ndarray, rng: np.random.Generator) -> Labelled:
        label = self.pool.label[rows]
        distance = self.distance(rows)
        x = self.problem.place(np.where(label, 1, -1) * distance, rng).astype(np.float32)
        if self.bayes_risk:
            label = flipped(label, self.problem.certainty(self.level(distance)), rng)
        return x, label

    def level(self, distance: np.ndarray) -> np.ndarray:
        """The share of the mass within these distances: the inverse of the problem's `quantile`."""
        levels = np.geomspace(SMALLEST_LEVEL, 1, 4096)
        return np.interp(distance, self.problem.quantile(levels, self.gamma), levels)

    def weighted_set(self, size: int) -> Iterator[Weighted]:
        """Draw the distance's quantile level log-uniformly, so every decade of risk gets as many points."""
        rng = generator("risk", self.gamma, size, self.seed)
        count = self.problem.risk_points
        for start in range(0, count, self.chunk_rows):
            level = SMALLEST_LEVEL ** rng.random(min(self.chunk_rows, count - start))
            label = rng.random(len(level)) < 0.5
            offset = np.where(label, 1, -1) * self.problem.quantile(level, self.gamma)
            yield self.problem.place(offset, rng), label, level * self.problem.certainty(level)
