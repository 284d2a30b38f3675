"""Estimate the exponent in the margin condition μ(dist ≤ ε) ≤ C·ε^γ.

Where the mass within ε follows a power law, the spacings i·log(d[i+1] / d[i]) of the sorted distances are independent
and exponential with the mean 1/γ. Hill's estimator averages them, and a change in their mean shows where the law ends.
"""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.rounded_distances import fit_rounded, rounding_step

TAIL_SHARE = 0.1
MIN_TAIL = 20
# Twice the log-likelihood ratio that counts as a change. An exact power law passes it in about 1% of samples.
CHANGE = 18
# A gradual bend is noticed well after it starts to bias the estimate, so only this share of the way there is used.
TRUSTED_SHARE = 0.25


@dataclass(frozen=True)
class MarginExponent:
    """The exponent with a 95% interval, from the `points` distances below `reach`."""

    exponent: float = np.nan
    low: float = np.nan
    high: float = np.nan
    points: int = 0
    reach: float = np.nan


def estimate_margin(distance: ArrayLike) -> MarginExponent:
    """The margin exponent γ, for which the mass within ε of the boundary grows as ε^γ.

    It is Hill's estimator on the nearest points, as far as they follow one power law, and at most on the nearest tenth.
    Distances that were rounded to a number of decimals are fitted by how many of them have each value.

    Args:
        distance: Each point's distance to the boundary. Zero marks a dropped point, which is left out.

    Returns:
        The `exponent` with its 95% interval from `low` to `high`. It is NaN with under 3 points, or if no power law
        fits.
    """
    distance = np.asarray(distance, float)
    if distance.ndim != 1 or not (np.isfinite(distance) & (distance >= 0)).all():
        raise InputError("distances must be a list of finite numbers that are not negative")
    distance = distance[distance > 0]
    most = min(len(distance) - 1, max(MIN_TAIL, int(TAIL_SHARE * len(distance))))
    if most < 2:
        return MarginExponent()
    if step := rounding_step(distance, most):
        return MarginExponent(*fit_rounded(distance, step, most, CHANGE))
    nearest = untied(distance)[: most + 1]
    totals = np.cumsum(np.arange(1, most + 1) * np.diff(np.log(nearest)))

    count = unchanged_count(totals)
    if count < most:
        count = max(min(2 * count // 3, MIN_TAIL), int(TRUSTED_SHARE * count))
        if nearest[count] < 2 * nearest[0]:  # the points start abruptly, after a gap around the boundary
            return MarginExponent()
    total = totals[count - 1]
    if count < 2 or total == 0:
        return MarginExponent()
    low, high = scipy.special.gammaincinv(count, [0.025, 0.975]) / total
    return MarginExponent(float((count - 1) / total), float(low), float(high), count, float(nearest[count]))


def untied(distance: np.ndarray) -> np.ndarray:
    """The sorted distances. Equal ones are spread over the step below their value."""
    values, counts = np.unique(distance, return_counts=True)
    steps = np.diff(values, prepend=0)
    steps = np.minimum(steps, np.append(steps[1:], steps[-1] if len(values) > 1 else 0))
    later_ties = np.repeat(np.cumsum(counts), counts) - np.arange(1, len(distance) + 1)
    return np.repeat(values, counts) - later_ties * np.repeat(steps / counts, counts)


def unchanged_count(totals: np.ndarray) -> int:
    """How many spacings come before the first sign of a change. `totals` are their running sums."""
    most = len(totals)
    unchanged = 0
    for count in np.unique(np.geomspace(min(4, most), most, 60).round().astype(int)):
        if totals[count - 1] > 0:
            before = np.unique(np.linspace(0.1 * count, count, 10).astype(int).clip(1, count - 1))
            share = np.clip(totals[before - 1] / totals[count - 1], 1e-12, 1 - 1e-12)
            expected = before / count
            ratios = before * np.log(expected / share) + (count - before) * np.log((1 - expected) / (1 - share))
            if 2 * ratios.max() > CHANGE:
                break
        unchanged = count
    return int(unchanged)
