"""The points of a measured curve, and the straight line through their logarithms."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import scipy  # loads each submodule on first use
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.resolution import effective_errors, log_variance, with_half_an_error

MAX_GROUPS = 20
# The worst of a thousand networks on known boundaries lie so many standard deviations above the usual log risk.
BAD_FIT = 8
# Between two standard normal numbers.
MEDIAN_GAP = 0.954


@dataclass(frozen=True)
class Points:
    """The measured points of one curve. `standard_error` is 0 where none is known."""

    size: np.ndarray
    error: np.ndarray
    seed: np.ndarray
    limit: np.ndarray
    standard_error: np.ndarray

    @classmethod
    def of(
        cls,
        size: ArrayLike,
        error: ArrayLike,
        seed: ArrayLike | None,
        limit: ArrayLike | None,
        standard_error: ArrayLike | None,
    ) -> Points:
        size = np.asarray(size, float)
        error = np.asarray(error, float)
        seed = np.zeros(size.shape) if seed is None else np.asarray(seed)
        standard_error = np.zeros(size.shape) if standard_error is None else np.asarray(standard_error, float)
        if size.ndim != 1 or not size.shape == error.shape == seed.shape == standard_error.shape:
            raise InputError("sizes, errors, seeds and standard errors must be lists of one length")
        limit = np.broadcast_to(np.asarray(np.nan if limit is None else limit, float), size.shape)
        points = cls(size, error, seed, limit, np.nan_to_num(standard_error)).only(~np.isnan(error))
        value = np.where(points.error == 0, points.limit, points.error)
        if not ((points.size > 0).all() and (value > 0).all() and np.isfinite(value).all()):
            raise InputError("sizes and errors must be positive and finite; an error of 0 needs a `limit`")
        return points

    def only(self, kept: np.ndarray) -> Points:
        return Points(*(column[kept] for column in vars(self).values()))

    def without_each_seed(self) -> list[Points]:
        """The jackknife's samples; none if there is one seed. Many seeds are left out in groups, to save time."""
        group = np.unique(self.seed, return_inverse=True)[1] % MAX_GROUPS
        return [self.only(group != index) for index in np.unique(group)] if group.any() else []

    def logs(self) -> Curve:
        error = with_half_an_error(self.size, self.error, self.standard_error)
        return Curve(np.log(self.size), np.log(np.where(error > 0, error, self.limit)), error == 0)

    def log_means(self) -> Curve:
        """Points that average to the logarithm of each size's mean, and scatter as it does to first order."""
        index = np.unique(self.size, return_inverse=True)[1]
        mean = (np.bincount(index, self.error) / np.bincount(index))[index]
        is_zero = mean == 0
        mean = np.where(is_zero, self.limit, mean)
        deviation = np.where(is_zero, 0, self.error / mean - 1)
        return Curve(np.log(self.size), np.log(mean) + deviation, is_zero)

    def bad_fit_reach(self) -> float:
        """How far the slope of the mean would move if one more seed, at any one size, were a rare bad fit.

        A few seeds may hold none of those, and then their scatter says nothing of them.
        """
        sizes, counts = np.unique(self.size, return_counts=True)
        curve = self.logs()
        gaps = [abs(a - b) for size in sizes for a, b in combinations(curve.y[self.size == size][:MAX_GROUPS], 2)]
        if len(sizes) < 2 or not gaps:
            return 0.0
        scatter = np.median(gaps) / MEDIAN_GAP
        rises = np.logaddexp(np.log(counts), BAD_FIT * scatter) - np.log(counts + 1)
        return float(np.abs(self.influences() * rises).max())

    def influences(self) -> np.ndarray:
        """How the slope changes with the height of all points of each size."""
        sizes, counts = np.unique(self.size, return_counts=True)
        x = np.log(self.size)
        return counts * (np.log(sizes) - x.mean()) / (len(x) * x.var())

    def test_variance(self) -> float:
        """The variance that one seed's test points give the slope, if its sizes err on unrelated points."""
        sizes, index, counts = np.unique(self.size, return_inverse=True, return_counts=True)
        if len(sizes) < 2 or not self.standard_error.any():
            return 0.0
        variances = np.bincount(index, log_variance(effective_errors(self.error, self.standard_error))) / counts
        return float(self.influences() ** 2 @ variances)


@dataclass(frozen=True)
class Curve:
    """Points on log-log axes. Where `censored`, y is only an upper limit."""

    x: np.ndarray
    y: np.ndarray
    censored: np.ndarray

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
        x = self.x[seen]
        y = self.y[seen]
        slope, intercept = map(float, np.polyfit(x, y, 1))
        if not seen.all():
            return self._tobit(intercept, slope) if len(x) > 2 else (np.nan, np.nan, np.nan)
        squared_residuals = np.sum((y - intercept - slope * x) ** 2)
        return intercept, slope, float(np.sqrt(squared_residuals / max(1, len(x) - 2) / (len(x) * x.var())))

    def _tobit(self, intercept: float, slope: float) -> tuple[float, float, float]:
        """Censored regression in Olsen's parameters (intercept, slope, 1)/σ, in which it is convex."""
        design = np.column_stack([-np.ones_like(self.x), -self.x, self.y])
        below = design[self.censored]
        seen = design[~self.censored]
        last = np.array([0.0, 0.0, 1.0])

        def hazard(z: np.ndarray) -> np.ndarray:
            return np.sqrt(2 / np.pi) / scipy.special.erfcx(-z / np.sqrt(2))

        def cost(p: np.ndarray) -> tuple[float, np.ndarray]:
            if p[2] <= 0:
                return np.inf, last
            residual = seen @ p
            z = below @ p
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
