"""The graph of a Barron function, under a distribution whose margin exponent is exactly γ."""

from pathlib import Path

import numpy as np

from relurates.problems.geometry import Geometry
from relurates.settings.problems import Horizon

FLOOR = 0.35
AMPLITUDE = 0.3


def spread(dim: int) -> float:
    """The bump's s, which grows with d so that the bump stays as visible from a uniform point."""
    return 0.3 * (dim - 1) ** 0.5


def height(base: np.ndarray) -> np.ndarray:
    """The horizon b(x′) = 0.35 + 0.3·exp(−|x′ − ½|²/2s²) over points x′ of shape (n, d − 1)."""
    return FLOOR + AMPLITUDE * np.exp(-((base - 0.5) ** 2).sum(axis=1) / (2 * spread(base.shape[1] + 1) ** 2))


class Boundary(Geometry):
    """x′ is uniform and x_d = b(x′) ± h·U^(1/γ), with the label x_d > b(x′).

    Distances are vertical. They exceed Euclidean ones by at most a constant factor, since b is Lipschitz.
    Thinning would give the exponent γ + 1, so points are moved instead and all of them survive.
    """

    reach = FLOOR
    radius = 0.0
    section_labels = (r"$\|x' - 1/2\|$", "$x_d$")

    def place(self, offset: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        base = rng.random((len(offset), self.dim - 1))
        return np.column_stack([base, height(base) + offset])

    def quantile(self, level: np.ndarray, margin_exponent: float) -> np.ndarray:
        return self.reach * level ** (1 / (margin_exponent or 1))

    def survivor_distance(self, distance: np.ndarray, margin_exponent: float) -> np.ndarray:
        return self.quantile(np.minimum(1, distance / self.reach), margin_exponent)

    def section(self, x: np.ndarray) -> np.ndarray:
        return np.column_stack([np.linalg.norm(x[:, :-1] - 0.5, axis=1), x[:, -1]])


def dimension(problem: Horizon, source: Path | None) -> int:
    return problem.dim


def draw_pool(problem: Horizon, source: Path | None, seed: int) -> np.ndarray:
    return Boundary(problem.dim).draw_pool(problem, seed)
