"""The margin exponent of distances that were rounded, from how many points have each value.

In steps of the rounding, the value k stands for the distances from k − ½ to k + ½. Under the power law, its chance
is in proportion to (k + ½)^γ − (k − ½)^γ. The value 0 is left out, since it also marks a dropped point.
"""

import numpy as np
import scipy

MOST_DECIMALS = 6
CHECKED_VALUES = 200
LEAST_VALUES = 3
# The values are pooled into at most so many groups to test the law.
GROUPS = 5
LEAST_EXPONENT = 1e-3
MOST_EXPONENT = 100.0


def rounding_step(distance: np.ndarray, most: int) -> float:
    """The decimal step of which the distances are multiples, if it has tied any of the `most` nearest; else 0."""
    values, counts = np.unique(distance, return_counts=True)
    if (counts[:most] == 1).all():
        return 0
    values = values[:CHECKED_VALUES]
    for decimals in range(MOST_DECIMALS + 1):
        multiples = values * 10**decimals
        whole = multiples.round()
        if whole[-1] < 1e5 and np.allclose(multiples, whole, rtol=2e-7, atol=0):  # as near as float32 comes
            return float(np.gcd.reduce(whole.astype(int)) / 10**decimals)
    return 0


def log_chances(low: np.ndarray, high: np.ndarray, exponent: float) -> np.ndarray:
    """Of the intervals from `low` to `high`, among all distances from ½ to the last one's end."""

    def log_mass(start: np.ndarray | float, end: np.ndarray) -> np.ndarray:
        return exponent * np.log(end) + np.log(-np.expm1(exponent * np.log(start / end)))

    return log_mass(low, high) - log_mass(0.5, high[-1])


def most_likely(low: np.ndarray, high: np.ndarray, counts: np.ndarray) -> tuple[float, float, float]:
    """The exponent, with the 95% interval of its likelihood ratio."""

    def misfit(exponent: float) -> float:
        return -2 * counts @ log_chances(low, high, exponent)

    best = scipy.optimize.minimize_scalar(misfit, bounds=(LEAST_EXPONENT, MOST_EXPONENT))

    def excess(exponent: float) -> float:
        return misfit(exponent) - best.fun - scipy.special.chdtri(1, 0.05)

    lowest = scipy.optimize.brentq(excess, LEAST_EXPONENT, best.x) if excess(LEAST_EXPONENT) > 0 else 0.0
    highest = scipy.optimize.brentq(excess, best.x, MOST_EXPONENT) if excess(MOST_EXPONENT) > 0 else np.inf
    return float(best.x), lowest, highest


def deviance(values: np.ndarray, counts: np.ndarray) -> float:
    """Twice the log-likelihood ratio against one power law, in groups of about equally many points."""
    totals = np.cumsum(counts)
    ends = np.unique(np.searchsorted(totals, totals[-1] * np.arange(1, GROUPS + 1) / GROUPS))
    pooled = np.diff(totals[ends], prepend=0)
    high = values[ends] + 0.5
    low = np.append(0.5, high[:-1])
    exponent, *_ = most_likely(low, high, pooled)
    return 2 * pooled @ (np.log(pooled / totals[-1]) - log_chances(low, high, exponent))


def fit_rounded(distance: np.ndarray, step: float, most: int, change: float) -> tuple:
    """The fields of a `MarginExponent`, from about the `most` nearest of the positive distances, or none.

    While the deviance is above `change`, the law ends sooner, and only the nearer half of the values is kept.
    """
    values, counts = np.unique((distance / step).round(), return_counts=True)
    kept = max(LEAST_VALUES, int(np.searchsorted(np.cumsum(counts), most)) + 1)
    while LEAST_VALUES <= kept <= len(values):
        own_values = values[:kept]
        own_counts = counts[:kept]
        if deviance(own_values, own_counts) <= change:
            fitted = most_likely(own_values - 0.5, own_values + 0.5, own_counts)
            return *fitted, int(own_counts.sum()), float((own_values[-1] + 0.5) * step)
        kept //= 2
        if values[kept] < 2 * values[0]:  # the points start abruptly, after a gap around the boundary
            break
    return ()
