"""The graph of a Barron function b, under a distribution whose margin exponent is exactly γ.

x′ is uniform and x_d = b(x′) ± h·U^(1/γ), with the label x_d > b(x′). Distances are vertical. They exceed Euclidean
ones by at most a constant factor, since b is Lipschitz. Thinning would give the exponent γ + 1, so points are moved
instead and all of them survive.
"""

import numpy as np

from relurates.functions import bump
from relurates.problems.geometry import GeometricProblem


class Horizon(GeometricProblem):
    """The graph of a Barron function, with points whose margin exponent is exactly γ."""

    kind: str = "horizon"
    reach = bump.FLOOR
    radius = 0.0

    def place(self, offset: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        base = rng.random((len(offset), self.dim - 1))
        return np.column_stack([base, bump.height(base) + offset])

    def quantile(self, level: np.ndarray, gamma: float) -> np.ndarray:
        return self.reach * level ** (1 / (gamma or 1))

    def survivor_distance(self, distance: np.ndarray, gamma: float) -> np.ndarray:
        return self.quantile(np.minimum(1, distance / self.reach), gamma)

    def section(self, x: np.ndarray) -> dict[str, np.ndarray]:
        return {r"$\|x' - 1/2\|$": np.linalg.norm(x[:, :-1] - 0.5, axis=1), "$x_d$": x[:, -1]}
