"""What a curve and its forecast say of a target risk, and of the floor."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.context import NOTHING, Context
from relurates.curves.forecast import MIN_SIZES, Forecast, forecast
from relurates.curves.observed import checked

# Nothing is said of sizes beyond this multiple of the largest one run.
HORIZON = 1000
MULTIPLES = np.geomspace(1, HORIZON, 61)[1:]
LAST_TENFOLD = 21  # points of the grid
# The chances of reaching a target by then that count as a forecast, and as unlikely. Between them it is unknown.
LIKELY = 2 / 3
UNLIKELY = 0.25
NEGLIGIBLE = 0.01
# A curve has levelled off if the last tenfold before the horizon leaves at least this share of its risk.
LEVEL = 0.85
# A range for the floor says something only if its ends are at most this factor apart.
WIDEST_FLOOR = 4

Answer = Literal["already_met", "measured", "forecast", "unlikely", "unknown"]


@dataclass(frozen=True)
class NeededSize:
    """The size with a 95% interval. It is infinite if the `answer` is `unlikely`, and NaN if that is `unknown`."""

    n: float = np.nan
    n_low: float = np.nan
    n_high: float = np.nan
    extrapolated: bool = True
    answer: Answer = "unknown"
    reason: str = ""


@dataclass(frozen=True)
class Outlook:
    """A curve at its measured `sizes`, and from there to the horizon. `limits` stand in for means of zero."""

    sizes: np.ndarray
    means: np.ndarray
    limits: np.ndarray
    expected: Callable[[ArrayLike], Forecast]
    is_withheld: bool = False  # then nothing is said beyond the largest size
    bayes_risk: float = 0  # if that is known, only the risk above it is forecast

    @classmethod
    def of(
        cls,
        size: ArrayLike,
        risk: ArrayLike,
        seed: ArrayLike | None = None,
        limit: ArrayLike | None = None,
        relative_error: float = 0,
        bayes_risk: float = 0,
        context: Context = NOTHING,
    ) -> Self:
        all_sizes, risks, _ = checked(size, risk, seed)
        sizes, index, counts = np.unique(all_sizes, return_inverse=True, return_counts=True)
        means = np.bincount(index, risks) / counts
        own_limits = np.broadcast_to(np.asarray(0 if limit is None else limit, float), np.shape(risk))
        own_limits = np.nan_to_num(own_limits[~np.isnan(np.asarray(risk, float))])
        limits = np.where(means > 0, means, np.bincount(index, own_limits) / counts)

        def excess(risks: ArrayLike) -> np.ndarray:
            return np.maximum(np.asarray(risks, float) - bayes_risk, 0)

        def expected(at: ArrayLike) -> Forecast:
            of_excess = forecast(size, excess(risk), at, seed, limit, context.mapped(excess))
            return of_excess.widened(relative_error).raised(bayes_risk)

        return cls(sizes, means, limits, expected, bayes_risk=bayes_risk)

    @cached_property
    def path(self) -> Forecast:
        return self.expected(np.append(self.sizes, self.sizes[-1] * MULTIPLES))

    @property
    def has_forecast(self) -> bool:
        return len(self.sizes) >= MIN_SIZES and self.means[-1] > 0 and not self.is_withheld

    @property
    def levels_off(self) -> bool:
        return self.has_forecast and self.path.estimate[-1] >= LEVEL * self.path.estimate[-LAST_TENFOLD]

    def floor(self) -> tuple[float, float]:
        """A 95% range for the risk at which the curve levels off. It is NaN if the data cannot tell yet."""
        if not self.levels_off:
            return np.nan, np.nan
        low = self.path.low[-1]
        high = self.path.high[len(self.sizes) - 1 :].min()
        return (float(low), float(high)) if low < high <= WIDEST_FLOOR * low else (np.nan, np.nan)

    def chance(self, target: float, size: ArrayLike) -> Any:
        """The probability that the mean risk has reached `target` by each size."""
        chances = self.path.chance(target)
        measured = len(self.sizes)
        chances[:measured] = np.where(self.limits <= target, 1, np.where(self.means > 0, chances[:measured], np.nan))
        if not self.has_forecast:
            chances[measured:] = np.nan
        is_reached = np.maximum.accumulate(chances == 1)
        chances[measured:] = np.maximum.accumulate(chances[measured:])
        return np.interp(np.log(size), np.log(self.path.at), np.where(is_reached, 1, chances), np.nan, np.nan)

    def needed(self, target: float) -> NeededSize:
        if not 0 < target < np.inf:
            raise InputError(f"the target risk must be positive, not {target}")
        if not len(self.sizes):
            return NeededSize(reason="no risk was measured")
        if target <= self.bayes_risk:
            reason = f"no learner gets below the Bayes risk of {self.bayes_risk:.3g}"
            return NeededSize(np.inf, np.inf, np.inf, True, "unlikely", reason)
        heights = np.append(self.limits, self.path.estimate[len(self.sizes) :])
        earliest = first_reach(self.path.at, self.path.low, target)
        latest = first_reach(self.path.at, np.maximum(self.path.high, heights), target)
        size = first_reach(self.path.at, heights, target)
        earliest = min(earliest, size)

        if (self.limits <= target).any():
            answer: Answer = "already_met" if self.limits[0] <= target else "measured"
            reason = "the largest size misses it again" if self.means[-1] > target else ""
            return NeededSize(size, earliest, latest, False, answer, reason)
        if self.means[-1] == 0:
            return NeededSize(reason=f"the test set shows no error, but resolves only {self.limits[-1]:.2g}")
        if self.is_withheld:
            return NeededSize(reason="it was not reached, and the forecast is withheld")
        if not self.has_forecast:
            return NeededSize(reason=f"a forecast needs {MIN_SIZES} sizes")

        chance = self.path.chance(target)[len(self.sizes) :].max()
        if chance >= LIKELY:
            return NeededSize(size, earliest, latest, True, "forecast")
        odds = f"its chance is {as_percent(chance)} with {HORIZON:,} times the data"
        if not self.levels_off:
            return NeededSize(np.nan, earliest, np.inf, True, "unknown", f"the risk still falls, and {odds}")
        if chance < UNLIKELY:
            return NeededSize(np.inf, earliest, np.inf, True, "unlikely", odds)
        return NeededSize(np.nan, earliest, np.inf, True, "unknown", f"the curve may level off first: {odds}")


def as_percent(chance: float) -> str:
    if chance < NEGLIGIBLE:
        return f"under {NEGLIGIBLE:.0%}"
    return f"over {1 - NEGLIGIBLE:.0%}" if 1 - NEGLIGIBLE < chance < 1 else f"{chance:.0%}"


def first_reach(sizes: np.ndarray, heights: np.ndarray, target: float) -> float:
    """The size at which the heights, joined on log-log axes, first come down to the target."""
    is_reached = heights <= target
    if not is_reached.any():
        return np.inf
    index = int(is_reached.argmax())
    if index == 0 or heights[index] <= 0:
        return float(sizes[index])
    around = [index, index - 1]
    crossing = np.exp(np.interp(np.log(target), np.log(heights[around]), np.log(sizes[around])))
    return float(np.clip(np.round(crossing), sizes[index - 1], sizes[index]))
