"""The sizes that Theorems 4.2, 4.7 and 4.10 give each class, as powers of n without their constants.

A `smoothness` of None is the variation space, whose powers are those of the critical α.
"""

import math

from relurates.base.errors import InputError
from relurates.theory.limits import least_depth
from relurates.theory.slopes import critical_smoothness

MAX_WIDTH = 30_000


def effective_smoothness(dim: int, smoothness: float | None, power: int = 1) -> float:
    critical = critical_smoothness(dim, power)
    if smoothness is not None and not 0 < smoothness < critical:
        raise InputError(
            f"the theorem needs 0 < α < (d + 2k + 1)/2 = {critical:g} for d = {dim} and k = {power}, not "
            f"α = {smoothness:g}. Smoother functions lie in the variation space."
        )
    return smoothness or critical


def shallow(size: int, dim: int, smoothness: float | None, power: int = 1) -> tuple[float, float]:
    """N_n and M_n (Theorem 4.2 and Remark 4.3)."""
    alpha = effective_smoothness(dim, smoothness, power)
    return size ** (dim / (dim + 2 * alpha)), size ** ((critical_smoothness(dim, power) - alpha) / (dim + 2 * alpha))


def norm_constrained(size: int, dim: int, smoothness: float | None) -> tuple[float, float]:
    """The least W_n, and M_n (Theorem 4.7)."""
    alpha = effective_smoothness(dim, smoothness)
    return size ** (dim / (dim + 3 + 2 * alpha)), size ** (0.5 - 2 * alpha / (dim + 3 + 2 * alpha))


def cnn_shape(size: int, dim: int, smoothness: float | None, scale: float, filter_length: int) -> tuple[int, int]:
    """The most neurons that compile into the depth L_n (Theorem 4.10), and L_n, which always holds one."""
    depth = math.ceil(scale * size ** (dim / (2 * dim + 2 * effective_smoothness(dim, smoothness))))
    width = max(1, (depth * (filter_length - 1) - 1) // dim)
    return width, max(depth, least_depth(width, dim, filter_length))


def checked_width(width: float) -> int:
    if width > MAX_WIDTH:
        raise InputError(f"the theorem's size gives a width of {math.ceil(width):,}, above the limit of {MAX_WIDTH:,}")
    return math.ceil(width)


def rademacher_bound(size: int, dim: int, depth: int, norm: float) -> float:
    """Lemma 4.6: the Rademacher complexity of NN(W, L, M) on n points, whatever W is."""
    return norm * math.sqrt(2 * (depth + 2 + math.log(dim + 1)) / size)
