"""Random points on the unit sphere and in the unit ball."""

import numpy as np


def sphere_points(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform unit vectors in R^dim."""
    points = rng.standard_normal((count, dim))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def ball_points(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform points of the unit ball."""
    return sphere_points(count, dim, rng) * rng.random((count, 1)) ** (1 / dim)


def probe_points(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Points for a sup norm. Their radius is uniform, so that they reach the centre in any dimension."""
    return sphere_points(count, dim, rng) * rng.random((count, 1))
