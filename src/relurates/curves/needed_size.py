"""The sample size at which a fitted power law reaches a target risk."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.rate import CONFIDENCE, Curve

# Sizes are searched in this range; an answer beyond it is reported as infinite.
LOG_SIZES = np.linspace(0, np.log(1e15), 7001)


@dataclass(frozen=True)
class NeededSize:
    """The size with a 95% interval. It is `extrapolated` if it lies outside the sizes that were measured."""

    n: float = np.nan
    n_low: float = np.nan
    n_high: float = np.nan
    extrapolated: bool = True


def needed_size(
    size: ArrayLike, risk: ArrayLike, target: float, seed: ArrayLike | None = None, limit: ArrayLike | None = None
) -> NeededSize:
    """The n at which the typical (geometric mean) risk falls to `target`. The arguments are `fit_rate`'s.

    The interval runs from the first n at which the target is within the line's prediction band to the n from
    which the whole band stays below it. Unless the risk is known to fall, that end is infinite.
    """
    if not 0 < target < np.inf:
        raise InputError(f"the target risk must be positive, not {target}")
    curve = Curve.of(size, risk, seed, limit)
    intercept, slope, _ = curve.line()
    if np.isnan(slope) or len(np.unique(curve.x)) < 3:
        return NeededSize()
    line, reach, goal = intercept + slope * LOG_SIZES, band(curve, LOG_SIZES), np.log(target)
    if np.isnan(reach).any():
        reach = np.full_like(line, np.inf)

    def first(reached: np.ndarray) -> float:
        return float(np.round(np.exp(LOG_SIZES[reached.argmax()]))) if reached.any() else np.inf

    def from_then_on(reached: np.ndarray) -> float:
        return first(np.logical_and.accumulate(reached[::-1])[::-1])

    needed = from_then_on(line <= goal)
    measured = curve.x.min() <= np.log(needed) <= curve.x.max()
    return NeededSize(needed, first(line - reach <= goal), from_then_on(line + reach <= goal), not measured)


def band(curve: Curve, at: np.ndarray) -> np.ndarray:
    """Half the width of the band in which the seeds' mean log risk at the log sizes `at` should lie.

    Two errors add up: the seeds' disagreement about the line, and the sizes' scatter about it. The second holds
    a curve's bend, which all seeds share and which matters most when extrapolating.
    """
    intercept, slope, _ = curve.line()
    sizes, index = np.unique(curve.x, return_inverse=True)
    residual = curve.y - intercept - slope * curve.x
    residual = np.where(curve.censored, np.minimum(residual, 0), residual)
    means = np.bincount(index, residual) / np.bincount(index)
    leverage = 1 + 1 / len(sizes) + (at - sizes.mean()) ** 2 / (len(sizes) * sizes.var())
    level = (1 + CONFIDENCE) / 2
    squared = scipy.stats.t.ppf(level, len(sizes) - 2) ** 2 * (means @ means) / (len(sizes) - 2) * leverage
    if seeds := len(lines := curve.lines_without_each_seed()):
        squared += (
            scipy.stats.t.ppf(level, seeds - 1) ** 2 * (seeds - 1) * (lines[:, :1] + lines[:, 1:] * at).var(axis=0)
        )
    return np.sqrt(squared)


def backtest(size: ArrayLike, risk: ArrayLike, seed: ArrayLike, limit: ArrayLike) -> dict[str, Any]:
    """Hide the largest size, and ask the others which n reaches the risk that it had.

    `covered` says whether the interval holds the hidden size. It is None where no test can be made: with fewer
    than four sizes, or a hidden risk of zero.
    """
    known = ~np.isnan(np.asarray(risk, float))
    n, risks, seeds, limits = (np.asarray(values, float)[known] for values in (size, risk, seed, limit))
    hidden = n == n.max(initial=0)
    row: dict[str, Any] = dict.fromkeys(["hidden_n", "hidden_risk", "n", "n_low", "n_high", "covered"])
    if len(np.unique(n)) < 4 or not risks[hidden].all():
        return row
    reached = float(scipy.stats.gmean(risks[hidden]))
    needed = needed_size(n[~hidden], risks[~hidden], reached, seeds[~hidden], limits[~hidden])
    covered = None if np.isnan(needed.n) else bool(needed.n_low <= n.max() <= needed.n_high)
    return dict(zip(row, (int(n.max()), reached, needed.n, needed.n_low, needed.n_high, covered), strict=True))
