"""A user's own boundary: a Python file with `signed_distance(x)` and, optionally, `sample(count, dim, rng)`."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from relurates.base.arguments import Arguments, with_integer_keys
from relurates.base.errors import InputError, Key
from relurates.base.seeding import generator
from relurates.base.settings import Positive, UserFile, Whole
from relurates.problems.boundary_file import DRAWING, BoundaryFile
from relurates.problems.classification import NATURAL, Known, PoolSize
from relurates.problems.data_file import DataFile
from relurates.problems.filter import draw_filter
from relurates.problems.noise import NoisyProblem, flipped
from relurates.problems.pool import Pool
from relurates.problems.population import FilteredPopulation
from relurates.problems.problem import Facts
from relurates.problems.risk import Labelled
from relurates.problems.user_code import listed_files, names_argument

MAX_VALUES = 10**8  # points × dimensions


class Custom(NoisyProblem):
    """Your own boundary, as a Python file."""

    kind: str = "custom"

    path: UserFile
    """A file that defines `signed_distance(x)` and, if you wish, `sample(count, dim, rng)`."""
    dim: Annotated[Whole, Field(ge=1, le=100_000)]
    """Input dimension d."""
    params: Arguments = {}
    """Further arguments of the file's functions. Each gets those that it names."""
    depends: list[UserFile] = []
    """Files that only [compiled code](../docs/own-data.md#files-that-your-code-reads) opens for yours."""
    radius: Positive | None = None
    """The filter's c: points farther from the boundary all survive. Unset, the median distance."""
    train_pool: PoolSize = 200_000
    """Training points before the filter."""
    test_pool: PoolSize = 500_000
    """Test points before the filter."""
    makes_margin: bool = False
    """The file gets γ, and no point is filtered out. This is so anyway if its own functions name `gamma`."""

    def inspect(self) -> Facts:
        rows = self.train_pool + self.test_pool
        if self.dim * rows > MAX_VALUES:
            raise InputError(
                f"dim × (train_pool + test_pool) should be at most {MAX_VALUES:,}. Make the pools smaller."
            )
        return {"dim": self.dim, "rows": rows}

    def files(self, downloads: Path) -> list[DataFile]:
        return listed_files(self.path, self.depends)

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        names_gamma = "gamma" not in self.params and names_argument(self.path, DRAWING, "gamma")
        resolved = self.model_copy(update={"makes_margin": self.makes_margin or names_gamma})
        if resolved.makes_margin and (self.radius or NATURAL in self.gammas):
            raise InputError(
                f"{self.path} takes `gamma`, and so makes its own margin. There is no filter then, so leave out ",
                Key("radius") if self.radius else "`natural`",
                ".",
            )
        return resolved

    @property
    def has_lower_bound(self) -> bool:
        return names_argument(self.path, ["risk_lower_bound"], "size")

    def file_at(self, gamma: float | None) -> BoundaryFile:
        return BoundaryFile(self.path, with_integer_keys(self.params), self.dim, gamma)

    def known(self, gamma: float) -> Known:
        file = self.file_at(gamma)
        return Known(
            bayes_risk=np.nan_to_num(file.declared("bayes_risk")),
            true_exponent=file.declared("true_exponent"),
            theoretical_slope=file.declared("theoretical_slope"),
        )

    def lower_bound(self, size: int, gamma: float) -> float:
        return self.file_at(gamma).declared("risk_lower_bound", size)

    def draw_pool(self, files: Sequence[DataFile], seed: int, gamma: float | None = None) -> Pool:
        """A file that makes its own margin has a pool for each γ. The stored one then only shows that it works."""
        file = self.file_at((gamma or self.gammas[0]) if self.makes_margin else None)
        sides = {"train": self.train_pool, "test": self.test_pool}
        drawn = [file.draw(count, generator("custom", side, seed)) for side, count in sides.items()]
        points, offset = map(np.concatenate, zip(*drawn, strict=True))
        return Pool(points, offset > 0, np.abs(offset), self.train_pool, certainty=file.certainty(points))

    def filter_distances(self, pool: Pool, folder: Path) -> tuple[np.ndarray, float]:
        distance, median = super().filter_distances(pool, folder)
        return distance, self.radius or median

    def population(self, folder: Path, seed: int, gamma: float) -> CustomPopulation:
        return CustomPopulation(self, folder, seed, gamma)


class CustomPopulation(FilteredPopulation):
    """Its labels are flipped as the file and the keys say."""

    def load(self) -> tuple[Pool, np.ndarray]:
        if not self.problem.makes_margin:
            return super().load()
        pool = self.problem.draw_pool([], self.seed, self.gamma)
        return pool, draw_filter(np.asarray(pool.distance, float), 0, self.seed)

    @cached_property
    def certainty(self) -> np.ndarray:
        """Of each label of the pool."""
        distance = self.filter["distance"]
        level = np.ones(len(distance))
        if self.problem.tsybakov:
            order = np.argsort(distance)
            mass = np.cumsum(self.survival(order))
            level[order] = mass / mass[-1]
        of_file = 1 if self.pool.certainty is None else self.pool.certainty
        return of_file * self.problem.certainty(level)

    @cached_property
    def bayes_risk(self) -> float:  # type: ignore[override]
        rows = slice(self.first_test, None)
        return float(np.average((1 - self.certainty[rows]) / 2, weights=self.survival(rows)))

    def points(self, rows: np.ndarray, rng: np.random.Generator) -> Labelled:
        x, label = super().points(rows, rng)
        return x, flipped(label, self.certainty[rows], rng)

    def weights(self, rows: slice) -> np.ndarray:
        return self.survival(rows) * self.certainty[rows]
