"""A boundary of your own: class 1 is a ring around the centre of the unit cube."""

import numpy as np


def signed_distance(x: np.ndarray) -> np.ndarray:
    """Map points (n, d) to their distances from the boundary: positive in class 1, negative in class 0."""
    return 0.1 - np.abs(np.linalg.norm(x - 0.5, axis=1) - 0.3)


def sample(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Optional: without it, points are uniform on the unit cube. Draw from `rng` alone, so that runs repeat."""
    return rng.beta(2, 2, (count, dim))
