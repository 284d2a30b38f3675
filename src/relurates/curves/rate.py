"""Fit a power law to measured errors and judge its slope against a theorem's."""

import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from relurates.curves.intervals import NORMAL_REACH, students_reach
from relurates.curves.log_points import Points

# A label that its features determine can be fitted exactly, up to the resolution of float64.
SMALLEST_RISK = 1e-32
VERDICTS = {
    "steeper": "better than the bound's rate",
    "consistent": "at the bound's rate",
    "shallower": "worse than the bound's rate",
    "inconclusive": "too uncertain to tell",
    "bends": "with no verdict, since the curve bends",
    "plateau": "with no verdict, since the curve has levelled off",
    "unfitted": "with no verdict, since most fits failed",
    "not_applicable": "with no theorem that applies",
}


@dataclass(frozen=True)
class Rate:
    """The line log(error) = intercept + slope · log(size), with a 95% interval for its slope."""

    slope: float = np.nan
    slope_low: float = np.nan
    slope_high: float = np.nan
    intercept: float = np.nan
    points: int = 0
    zeros: int = 0

    def verdict(self, theory: float, allowance: float = 0) -> str:
        """Say where the interval lies beside the slope `theory`, which may be shallower by the `allowance`."""
        if np.isnan(theory):
            return "not_applicable"
        if self.slope_high < theory:
            return "steeper"
        if self.slope_low > theory + allowance:
            return "shallower"
        narrow = self.slope_high - self.slope_low <= max(0.5, abs(theory) / 2)
        return "consistent" if narrow else "inconclusive"

    def judged(self, theory: float) -> dict[str, Any]:
        """Its columns of a `rates.csv`."""
        return asdict(self) | {"theory": theory, "verdict": self.verdict(theory)}


def fit_rate(
    size: ArrayLike,
    error: ArrayLike,
    seed: ArrayLike | None = None,
    limit: ArrayLike | None = None,
    *,
    standard_error: ArrayLike | None = None,
    test_fraction: float = 0,
    of_mean: bool = False,
) -> Rate:
    """Fit error ∝ size^slope to one point for each (size, seed).

    Args:
        size: Each point's size, such as its n.
        error: Each point's error. NaN is a cell with no result.
        seed: Each point's seed. The interval then comes from leaving out one seed at a time, so the points of a seed
            may be correlated in any way. Without it the points count as independent, which gives a narrower interval.
        limit: The upper limit of an error of zero, which enters the likelihood as "below this".
        standard_error: That of each error, if it is a share of test points. Each then gets half an error more, since
            the logarithm of a few errors is biased low.
        test_fraction: The share of one data set that each seed tests on. The interval then takes in the sampling
            error of the data set itself, which all seeds share.
        of_mean: Follow the mean over seeds, and not the geometric mean. The interval then allows for a rare bad
            fit that no seed has shown.

    Returns:
        The line, with the 95% interval of its `slope` from `slope_low` to `slope_high`.
    """
    points = Points.of(size, error, seed, limit, standard_error)
    counts = {"points": len(points.size), "zeros": int(np.sum(points.error == 0))}
    logarithms = Points.log_means if of_mean else Points.logs
    curve = logarithms(points)
    intercept, slope, slope_se = curve.line()
    slopes = [logarithms(others).line()[1] for others in points.without_each_seed()]
    freedom: float
    if slopes:
        freedom = len(slopes) - 1
        slope_se = np.sqrt(freedom * np.var(slopes))
    elif repeats := curve.error_from_repeats():
        freedom, slope_se = repeats
    else:
        freedom = np.sum(~curve.censored) - 2
    of_seeds = students_reach(freedom) * slope_se
    of_bad_fits = points.bad_fit_reach() if of_mean else 0
    reach = math.hypot(of_seeds, data_set_reach(points, test_fraction)) + of_bad_fits
    return Rate(slope, slope - reach, slope + reach, intercept, **counts)


def data_set_reach(points: Points, test_fraction: float) -> float:
    """The half-width that is left with endless seeds: that of a test on the whole data set."""
    return float(NORMAL_REACH * np.sqrt(test_fraction * points.test_variance()))


def rate_table(cells: pd.DataFrame, curve: list[str], size: str, error: str) -> pd.DataFrame:
    """Fit `error` against `size` for each group of the columns `curve`: the rows of a `rates.csv`.

    `cells` holds each curve's `theory` slope. It may hold a `seed`, and `<error>_limit` for errors of zero.
    """
    rows = []
    for key, group in cells.groupby(curve, dropna=False, sort=False):
        rate = fit_rate(group[size], group[error], group.get("seed"), group.get(f"{error}_limit"))
        rows.append(dict(zip(curve, key, strict=True)) | rate.judged(group["theory"].mean()))
    return pd.DataFrame(rows, columns=[*curve, *Rate().judged(np.nan)])
