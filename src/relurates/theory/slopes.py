"""The slopes that the two papers prove, without their log factors. A falling error has a negative slope.

Symbols: margin exponent γ, dimension d, Hölder smoothness α, and the power k of the activation ReLU^k.
"""

import numpy as np
from numpy.typing import ArrayLike


def margin_risk_slope(margin_exponent: float) -> float:
    """Risk against n (margin paper, Theorem 3)."""
    return -margin_exponent / (2 + margin_exponent)


def log_factor_slope(sizes: ArrayLike) -> float:
    """What Theorem 3's factor 1 + log n adds to the slope of a line that is fitted over these sizes."""
    logs = np.log(np.asarray(sizes, float))
    return float(np.polyfit(logs, np.log1p(logs), 1)[0]) if len(set(logs)) > 1 else np.nan


def margin_approximation_slope(margin_exponent: float) -> float:
    """Error against the width N (margin paper, Theorem 2)."""
    return -margin_exponent / 2


def critical_smoothness(dim: int, power: int = 1) -> float:
    """The α above which Hölder functions have a finite variation norm (ReLU^k paper, Theorem 2.1)."""
    return (dim + 2 * power + 1) / 2


def holder_norm_slope(dim: int, smoothness: float, power: int = 1) -> float:
    """Sup error against the variation norm M, below the critical smoothness (Theorem 2.1)."""
    return -smoothness / (critical_smoothness(dim, power) - smoothness)


def width_slope(dim: int, smoothness: float | None, power: int = 1) -> float:
    """Sup error against the width or a CNN's depth (Lemma 2.3, Corollaries 2.4, 4.5 and 4.9).

    A `smoothness` of None is the variation space, which behaves as the critical smoothness does.
    """
    critical = critical_smoothness(dim, power)
    return -min(smoothness or critical, critical) / dim


def regression_slope(model: str, dim: int, smoothness: float | None, power: int = 1) -> float:
    """Excess risk against n (Theorems 4.2, 4.7 and 4.10). A `smoothness` of None is the variation space."""
    alpha = smoothness or critical_smoothness(dim, power)
    return {
        "shallow": -2 * alpha / (dim + 2 * alpha),
        "norm_constrained": -2 * alpha / (dim + 3 + 2 * alpha),
        "cnn": -alpha / (dim + alpha),
    }[model]
