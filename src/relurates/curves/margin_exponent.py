"""Estimate the exponent in the margin condition μ(dist ≤ ε) ≤ C·ε^γ."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from relurates.base.errors import InputError

TAIL_SHARE = 0.1
MIN_TAIL = 20


@dataclass(frozen=True)
class MarginExponent:
    """The exponent with a 95% interval, from the `points` distances below `reach`."""

    exponent: float = np.nan
    low: float = np.nan
    high: float = np.nan
    points: int = 0
    reach: float = np.nan


def estimate_margin(distance: ArrayLike) -> MarginExponent:
    """Hill's estimator on the nearest tenth of the points, and on no fewer than 20 where there are so many.

    If the mass within ε follows a power law that far, the sum of k log-ratios is Gamma(k)/γ, which gives an
    exact interval. Distances of zero mark dropped points and are left out. With under 3 others it is NaN.
    """
    distance = np.asarray(distance, float)
    if distance.ndim != 1 or not (np.isfinite(distance) & (distance >= 0)).all():
        raise InputError("distances must be a list of finite numbers that are not negative")
    distance = distance[distance > 0]
    count = min(len(distance) - 1, max(MIN_TAIL, int(TAIL_SHARE * len(distance))))
    if count < 2:
        return MarginExponent()
    nearest = np.partition(distance, count)
    total = np.log(nearest[count] / nearest[:count]).sum()
    if total == 0:
        return MarginExponent()
    low, high = scipy.special.gammaincinv(count, [0.025, 0.975]) / total
    return MarginExponent(float((count - 1) / total), float(low), float(high), count, float(nearest[count]))
