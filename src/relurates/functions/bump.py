"""A Gaussian bump over the unit cube: the Barron function whose graph is the `horizon` problem's boundary."""

import numpy as np

FLOOR = 0.35
AMPLITUDE = 0.3


def spread(dim: int) -> float:
    """The bump's s, which grows with d so that the bump stays as visible from a uniform point."""
    return 0.3 * (dim - 1) ** 0.5


def height(base: np.ndarray) -> np.ndarray:
    """The horizon b(x′) = 0.35 + 0.3·exp(−|x′ − ½|²/2s²) over points x′ of shape (n, d − 1)."""
    squared_distance = ((base - 0.5) ** 2).sum(axis=1)
    return FLOOR + AMPLITUDE * np.exp(-squared_distance / (2 * spread(base.shape[1] + 1) ** 2))
