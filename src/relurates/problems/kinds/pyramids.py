"""A boundary on which Theorem 3's rate is tight: Assouad's construction, at twelve scales at once.

The unit square is cut into strips, and each strip into squares of one size. Over each square, the boundary is a pyramid
that points up or down at random. Points lie near the squares' centres, so a sample tells nothing of a square in which
it has no point. docs/theorems.md checks the theorem's hypotheses, and derives the lower bound.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from relurates.base.seeding import generator
from relurates.base.settings import Axis, Count, Whole
from relurates.problems.classification import ClassificationProblem, Known
from relurates.problems.population import ClassifiedPopulation
from relurates.problems.problem import Facts, Sample, Workload
from relurates.problems.risk import Labelled, Weighted

# For each strip: how many rows of squares it has, their side, their number, and the index of its first.
ROWS = np.array([1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64])
STRIPS = len(ROWS)
SIDE = 1 / (STRIPS * ROWS)
SQUARES = STRIPS * ROWS**2
FIRST_SQUARE = np.cumsum(SQUARES) - SQUARES
# A square's points fill a cube about its centre, whose side is this share of the square's.
FILLED = 1 / 4


def strip_masses(gamma: float) -> np.ndarray:
    """A strip of K rows and the finer ones together have the mass K^−γ, which makes γ the margin exponent."""
    from_here_on = ROWS ** -float(gamma)
    return from_here_on - np.append(from_here_on[1:], 0)


@cache
def embedding(dim: int) -> np.ndarray:
    """A matrix (d, d) that turns all coordinates but the last, and shrinks the cube about 0 to fit into itself."""
    matrix = np.eye(dim)
    if dim > 3:
        matrix[:-1, :-1] = np.linalg.qr(generator("pyramids", dim).standard_normal((dim - 1, dim - 1))).Q
    return matrix / np.abs(matrix).sum(axis=0).max()


class Pyramids(ClassificationProblem):
    """Pyramids of random sign, on which no learner's mean risk falls faster than Theorem 3's bound."""

    kind: str = "pyramids"
    independent_cells = True
    compared_protocols = ("paper", "thorough")
    usual_yardsticks = ("nearest",)
    testing_keys = {"dim", "test_size", "risk_points"}

    gammas: Axis[Annotated[float, Field(gt=0, le=100)]]
    """Margin exponents γ."""
    dim: Annotated[Whole, Field(ge=3, le=1000)] = 3
    """Input dimension d. Above 3, the further coordinates are uniform, and all but the last are rotated."""
    test_size: Count = 10_000
    """Errors are counted on this many test points."""
    risk_points: Annotated[Whole, Field(ge=100, le=10**8)] = 65_536
    """Points of the weighted risk estimate."""

    @property
    def stages(self) -> tuple[str, ...]:
        return ()

    @property
    def data_figures(self) -> tuple[str, ...]:
        return ("fig5_filter",)

    @property
    def has_lower_bound(self) -> bool:
        return True

    def inspect(self) -> Facts:
        return {"dim": self.dim, "rows": 0}

    def known(self, gamma: float) -> Known:
        return Known(bayes_risk=0, true_exponent=gamma)

    def lower_bound(self, size: int, gamma: float) -> float:
        """Half the expected mass of the squares in which the sample has no point."""
        masses = strip_masses(gamma)
        unseen = (1 - masses / SQUARES) ** size
        return float(masses @ unseen / 2)

    def population(self, folder: Path, seed: int, gamma: float) -> PyramidPopulation:
        return PyramidPopulation(self, seed, gamma)

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        test_points = self.test_size + self.risk_points
        return Workload(size=size, dim=self.dim, live_inputs=self.dim, test_points=test_points, margin_exponent=gamma)

    def section(self, x: np.ndarray) -> dict[str, np.ndarray]:
        upright = (x - 0.5) @ np.linalg.inv(embedding(self.dim)) + 0.5
        return {"along the strips": upright[:, 0], "across the strips": upright[:, 1]}


class PyramidPopulation(ClassifiedPopulation):
    def __init__(self, problem: Pyramids, seed: int, gamma: float) -> None:
        self.problem = problem
        self.seed = seed
        self.gamma = gamma
        self.margin_exponent = gamma
        self.masses = strip_masses(gamma)

    @property
    def dim(self) -> int:
        return self.problem.dim

    def downward(self, size: int) -> np.ndarray:
        """Whether each square's pyramid points down, which puts its points above the boundary and into class 1.

        Each size has its own, so that the cells of a seed are independent.
        """
        return generator("signs", self.gamma, size, self.seed).random(SQUARES.sum()) < 0.5

    def place(self, strip: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A point in a random square of each of these strips, and that square's index."""
        square = rng.integers(SQUARES[strip])
        row, column = np.divmod(square, STRIPS * ROWS[strip])
        side = SIDE[strip]
        upright = rng.random((len(strip), self.dim)) - 0.5
        upright[:, [0, 1, -1]] *= FILLED * side[:, None]
        upright[:, 0] += (column + 0.5) * side - 0.5
        upright[:, 1] += (row + 0.5) * side + strip / STRIPS - 0.5
        x = 0.5 + upright @ embedding(self.dim)
        return x.astype(np.float32), FIRST_SQUARE[strip] + square

    def draw(self, count: int, size: int, rng: np.random.Generator) -> Labelled:
        x, square = self.place(rng.choice(STRIPS, count, p=self.masses), rng)
        return x, self.downward(size)[square]

    def sample(self, size: int) -> Sample:
        axes = (self.gamma, size, self.seed)
        x, label = self.draw(size, size, generator("sample", *axes))
        return Sample(x, label, self.seed, axes, margin_exponent=self.gamma)

    def examples(self, count: int, rng: np.random.Generator) -> Labelled:
        return self.draw(count, self.problem.sizes[0], rng)

    def chunk_sizes(self, count: int) -> Iterator[int]:
        return (min(self.chunk_rows, count - start) for start in range(0, count, self.chunk_rows))

    def test_set(self, size: int) -> Iterator[Labelled]:
        rng = generator("test", self.gamma, self.seed)
        return (self.draw(count, size, rng) for count in self.chunk_sizes(self.problem.test_size))

    def weighted_set(self, size: int) -> Iterator[Weighted]:
        """Every strip gets as many points, however little mass it has."""
        rng = generator("risk", self.gamma, size, self.seed)
        for count in self.chunk_sizes(self.problem.risk_points):
            strip = rng.integers(STRIPS, size=count)
            x, square = self.place(strip, rng)
            yield x, self.downward(size)[square], self.masses[strip]
