"""Fit a power law to measured errors and judge its slope against a theorem's."""

from dataclasses import asdict, dataclass

import numpy as np
import pandas as pd
import scipy  # loads each submodule on first use, and many jobs use none
from numpy.typing import ArrayLike

from relurates.base.errors import InputError

CONFIDENCE = 0.95
MAX_GROUPS = 20
VERDICTS = {
    "steeper": "better than the bound's rate",
    "consistent": "at the bound's rate",
    "shallower": "worse than the bound's rate",
    "inconclusive": "too uncertain to tell",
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

    def verdict(self, theory: float) -> str:
        """Say where the interval lies beside the slope `theory`: a key of `VERDICTS`."""
        if np.isnan(theory):
            return "not_applicable"
        if self.slope_high < theory:
            return "steeper"
        if self.slope_low > theory:
            return "shallower"
        narrow = self.slope_high - self.slope_low <= max(0.5, abs(theory) / 2)
        return "consistent" if narrow else "inconclusive"


def fit_rate(size: ArrayLike, error: ArrayLike, seed: ArrayLike | None = None, limit: ArrayLike | None = None) -> Rate:
    """Fit error ∝ size^slope to one point for each (size, seed). A NaN error is a cell with no result.

    An error of zero says only that the true one is below its `limit`, and enters the likelihood as that.
    With several seeds the interval comes from leaving out one seed at a time, so the points of one seed may
    be correlated in any way. Without `seed` the points count as independent, which gives a narrower interval:
    from the repeats of each size if all have some, and otherwise from the scatter about the line.
    """
    curve = Curve.of(size, error, seed, limit)
    counts = {"points": len(curve.x), "zeros": int(curve.censored.sum())}
    intercept, slope, slope_se = curve.line()
    slopes = curve.lines_without_each_seed()[:, 1]
    freedom: float
    if len(slopes):
        freedom, slope_se = len(slopes) - 1, np.sqrt((len(slopes) - 1) * slopes.var())
    elif repeats := curve.error_from_repeats():
        freedom, slope_se = repeats
    else:
        freedom = counts["points"] - counts["zeros"] - 2
    reach = float(scipy.stats.t.ppf((1 + CONFIDENCE) / 2, freedom) * slope_se)
    return Rate(slope, slope - reach, slope + reach, intercept, **counts)


def rate_table(cells: pd.DataFrame, curve: list[str], size: str, error: str) -> pd.DataFrame:
    """Fit `error` against `size` for each group of the columns `curve`: the rows of a `rates.csv`.

    `cells` holds each curve's `theory` slope. It may hold a `seed`, and `<error>_limit` for errors of zero.
    """
    rows = []
    for key, group in cells.groupby(curve, dropna=False, sort=False):
        rate = fit_rate(group[size], group[error], group.get("seed"), group.get(f"{error}_limit"))
        theory = group["theory"].mean()
        judged = {"theory": theory, "verdict": rate.verdict(theory)}
        rows.append(dict(zip(curve, key, strict=True)) | asdict(rate) | judged)
    return pd.DataFrame(rows, columns=[*curve, *asdict(Rate()), "theory", "verdict"])


@dataclass(frozen=True)
class Curve:
    """Points on log-log axes. Where `censored`, y is only an upper limit."""

    x: np.ndarray
    y: np.ndarray
    censored: np.ndarray
    seed: np.ndarray

    @classmethod
    def of(cls, size: ArrayLike, error: ArrayLike, seed: ArrayLike | None, limit: ArrayLike | None) -> "Curve":
        size, error = np.asarray(size, float), np.asarray(error, float)
        seed = np.zeros(size.shape) if seed is None else np.asarray(seed)
        if size.ndim != 1 or not size.shape == error.shape == seed.shape:
            raise InputError("sizes, errors and seeds must be lists of one length")
        known = ~np.isnan(error)
        value = np.where(error == 0, np.asarray(np.nan if limit is None else limit, float), error)[known]
        if not ((size[known] > 0).all() and (value > 0).all() and np.isfinite(value).all()):
            raise InputError("sizes and errors must be positive and finite; an error of 0 needs a `limit`")
        return cls(np.log(size[known]), np.log(value), error[known] == 0, seed[known])

    def lines_without_each_seed(self) -> np.ndarray:
        """The jackknife's (intercept, slope) pairs, shape (seeds, 2); none if there is one seed.

        Many seeds are left out in groups, which keeps the time linear in their number.
        """
        group = np.unique(self.seed, return_inverse=True)[1] % MAX_GROUPS
        kept = [group != index for index in np.unique(group)] if group.any() else []
        lines = [Curve(self.x[k], self.y[k], self.censored[k], self.seed[k]).line()[:2] for k in kept]
        return np.reshape(lines, (-1, 2))

    def error_from_repeats(self) -> tuple[float, float] | None:
        """Welch's degrees of freedom and the slope's standard error, where each size has a variance of its own."""
        sizes, index, counts = np.unique(self.x, return_inverse=True, return_counts=True)
        if len(sizes) < 2 or counts.min() < 2 or self.censored.any():
            return None
        variances = np.bincount(index, (self.y - (np.bincount(index, self.y) / counts)[index]) ** 2) / (counts - 1)
        shares = counts * variances * ((sizes - self.x.mean()) / (len(self.x) * self.x.var())) ** 2
        if not shares.any():
            return None
        return float(shares.sum() ** 2 / (shares**2 / (counts - 1)).sum()), float(np.sqrt(shares.sum()))

    def line(self) -> tuple[float, float, float]:
        """The most likely intercept and slope under Gaussian scatter, and the slope's standard error."""
        seen = ~self.censored
        if len(np.unique(self.x[seen])) < 2:
            return np.nan, np.nan, np.nan
        fit = scipy.stats.linregress(self.x[seen], self.y[seen])
        if seen.all():
            return float(fit.intercept), float(fit.slope), float(np.nan_to_num(fit.stderr))  # NaN for a constant
        return self._tobit(fit.intercept, fit.slope) if seen.sum() > 2 else (np.nan, np.nan, np.nan)

    def _tobit(self, intercept: float, slope: float) -> tuple[float, float, float]:
        """Censored regression in Olsen's parameters (intercept, slope, 1)/σ, in which it is convex."""
        design = np.column_stack([-np.ones_like(self.x), -self.x, self.y])
        below, seen = design[self.censored], design[~self.censored]
        last = np.array([0.0, 0.0, 1.0])

        def hazard(z: np.ndarray) -> np.ndarray:
            return np.sqrt(2 / np.pi) / scipy.special.erfcx(-z / np.sqrt(2))

        def cost(p: np.ndarray) -> tuple[float, np.ndarray]:
            if p[2] <= 0:
                return np.inf, last
            residual, z = seen @ p, below @ p
            value = residual @ residual / 2 - len(seen) * np.log(p[2]) - scipy.special.log_ndtr(z).sum()
            return value, residual @ seen - len(seen) / p[2] * last - hazard(z) @ below

        def curvature(p: np.ndarray) -> np.ndarray:
            z = below @ p
            bend = hazard(z) * (z + hazard(z))
            return seen.T @ seen + len(seen) / p[2] ** 2 * np.outer(last, last) + (below.T * bend) @ below

        p = scipy.optimize.minimize(cost, [intercept, slope, 1.0], jac=True, hess=curvature, method="trust-exact").x
        change = np.array([0, 1 / p[2], -p[1] / p[2] ** 2])
        variance = change @ np.linalg.pinv(curvature(p)) @ change * len(seen) / (len(seen) - 2)
        return float(p[0] / p[2]), float(p[1] / p[2]), float(np.sqrt(variance))
