"""The sphere of radius ½ in the positive orthant (margin paper, §2.1.1)."""

from pathlib import Path

import numpy as np

from relurates.problems.geometry import Geometry
from relurates.settings.problems import Sphere


class Boundary(Geometry):
    """The radius is uniform on [0, 1] before the filter, and the label is ‖x‖ > ½."""

    reach = 0.5
    radius = 0.48
    section_labels = ("norm of the first half of $x$", "norm of the second half")

    def place(self, offset: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        direction = np.abs(rng.standard_normal((len(offset), self.dim)))
        direction *= ((0.5 + offset) / np.sqrt(np.einsum("ij,ij->i", direction, direction)))[:, None]
        return direction

    def quantile(self, level: np.ndarray, margin_exponent: float) -> np.ndarray:
        # The density is proportional to min(1, (distance/c)^γ).
        inner = self.radius / (margin_exponent + 1)
        mass = level * (inner + self.reach - self.radius)
        within = self.radius * (mass / inner) ** (1 / (margin_exponent + 1))
        return np.where(mass < inner, within, self.radius + mass - inner)

    def section(self, x: np.ndarray) -> np.ndarray:
        return np.column_stack([np.linalg.norm(half, axis=1) for half in np.array_split(x, 2, axis=1)])


def dimension(problem: Sphere, source: Path | None) -> int:
    return problem.dim


def draw_pool(problem: Sphere, source: Path | None, seed: int) -> np.ndarray:
    return Boundary(problem.dim).draw_pool(problem, seed)
