"""The mean error to expect at other sizes, allowing for a floor and for a curve that changes its ways."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.context import NOTHING, Context
from relurates.curves.context_features import describe_context
from relurates.curves.features import describe
from relurates.curves.observed import Observed, checked
from relurates.curves.quantile_network import LEVELS, MEDIAN, fitted_networks, quantiles, widened

MIN_SIZES = 3
# The networks are fitted to forecasts from 1.35 to 1,100 times the largest size. Nearer ones blend into the curve.
LEAST_REACH = 0.3
MOST_REACH = 7.0
# Curves of other origins stray further than those that the networks were fitted to. Cross-validation sets this.
WIDENING = 1.4
# Few of those curves fall faster than this power of n. A steeper one is forecast through a root of its error.
STEEPEST = 1.0
LOW = 1
HIGH = -2


@dataclass(frozen=True)
class Forecast:
    """The mean error at the sizes `at`: its median `estimate`, and a 95% interval from `low` to `high`."""

    at: Any
    quantiles: np.ndarray  # at the `LEVELS`, along the last axis

    @property
    def estimate(self) -> Any:
        return self.quantiles[..., MEDIAN][()]

    @property
    def low(self) -> Any:
        return self.quantiles[..., LOW][()]

    @property
    def high(self) -> Any:
        return self.quantiles[..., HIGH][()]

    def widened(self, relative_error: float) -> Forecast:
        """With a further standard error that the seeds do not show, as a share of the error itself."""
        median = self.quantiles[..., MEDIAN, None]
        scores = scipy.special.ndtri(LEVELS)
        with np.errstate(divide="ignore", invalid="ignore"):
            distance = np.hypot(np.log(self.quantiles / median), relative_error * scores)
            wider = median * np.exp(np.sign(scores) * distance)
        return Forecast(self.at, np.where(median > 0, wider, self.quantiles))

    def raised(self, level: float) -> Forecast:
        """From a forecast of the error above this level."""
        return Forecast(self.at, self.quantiles + level)

    def chance(self, target: float) -> Any:
        """The probability that the mean error is at most `target` at each size, from 0.005 to 0.995."""
        scores = scipy.special.ndtri(LEVELS)
        rows = self.quantiles.reshape(-1, len(LEVELS))
        chances = [np.nan if np.isnan(row[0]) else scipy.special.ndtr(np.interp(target, row, scores)) for row in rows]
        return np.reshape(chances, self.quantiles.shape[:-1])[()]


def forecast(
    size: ArrayLike,
    error: ArrayLike,
    at: ArrayLike,
    seed: ArrayLike | None = None,
    limit: ArrayLike | None = None,
    context: Context = NOTHING,
) -> Forecast:
    """The mean error at the sizes `at`, from one point for each size and seed. Any curve is taken as it is."""
    sizes, errors, seeds = checked(size, error, seed)
    wanted = np.asarray(at, float)
    if not (np.isfinite(wanted).all() and (wanted > 0).all()):
        raise InputError("the sizes `at` must be positive and finite")
    flat = wanted.ravel()
    values = np.full((len(flat), len(LEVELS)), np.nan)
    if errors.any():
        curve = Observed.of(sizes, errors, seeds)
        values = np.maximum(0, np.exp(heights(curve, context, np.log(flat))) - curve.offset)
    elif len(errors):
        highest = 0 if limit is None else np.nanmean(np.asarray(limit, float))
        values[flat >= sizes.min()] = np.where(LEVELS > 0.9, highest, 0)
    return Forecast(wanted[()], values.reshape(*wanted.shape, len(LEVELS)))


def heights(curve: Observed, context: Context, log_size: np.ndarray) -> np.ndarray:
    """Quantiles (len(log_size), levels) of the curve's height."""
    is_too_small = log_size < curve.log_size[0] - 1e-9
    context = context.mapped(lambda error: error + curve.offset)
    lowest = lowest_height(curve, context)
    curve = curve.thinned()
    noise = np.hypot(curve.smooth_noise(), curve.shared_noise)
    pooled_sizes = min(3, len(noise))
    freedom = max(2, pooled_sizes * (curve.repeats - 1) if curve.repeats > 1 else len(noise) - 2)
    spread = np.interp(log_size, curve.log_size, noise)[:, None] * scipy.special.stdtrit(freedom, LEVELS)
    result = np.interp(log_size, curve.log_size, curve.height)[:, None] + spread

    reach = log_size - curve.log_size[-1]
    is_beyond = reach > 1e-9
    if len(curve.log_size) < MIN_SIZES:
        result[is_beyond] = np.nan
    elif is_beyond.any():
        share = np.minimum(1, reach[is_beyond] / LEAST_REACH)[:, None]
        later = curve.height[-1] + later_heights(curve, context, reach[is_beyond])
        later += np.maximum(0, lowest - later[:, MEDIAN, None]) * (LEVELS >= 0.5)
        result[is_beyond] = (1 - share) * result[is_beyond] + share * later
    result[is_too_small] = np.nan
    return result


def lowest_height(curve: Observed, context: Context) -> float:
    """Of the median forecast. A linear learner's mean training error is below the risk of the best linear rule.

    That needs a fit without a penalty, and real curves often break it. So the lower quantiles are not held to it.
    """
    largest = curve.log_size[-1]
    if not context.is_linear or context.is_inferred or not context.training.reaches(largest):
        return -np.inf
    with np.errstate(divide="ignore"):
        return min(np.log(context.training.at(largest)), curve.height[-1])


def network_inputs(curve: Observed, context: Context, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features and the simple forecasts, with those of the context last."""
    own_features, own_forecasts = describe(curve, reach)
    features, forecast = describe_context(curve, context, reach)
    return np.column_stack([own_features, features]), np.column_stack([own_forecasts, forecast])


def later_heights(curve: Observed, context: Context, reach: np.ndarray) -> np.ndarray:
    """Beyond the farthest fitted reach, the lower quantiles go on falling as they have, and the others stay."""
    slope = np.polyfit(curve.log_size, curve.height, 1)[0]
    steepness = max(1, -slope / STEEPEST)
    context = context.mapped(lambda error: error ** (1 / steepness))
    features, forecasts = network_inputs(curve.flattened(steepness), context, np.clip(reach, LEAST_REACH, MOST_REACH))
    fitted = np.mean([quantiles(layers, features, forecasts) for layers in fitted_networks()], axis=0)
    fitted = steepness * widened(fitted, WIDENING)
    stretch = np.maximum(1, reach / MOST_REACH)[:, None]
    return np.where((fitted < 0) & (LEVELS <= 0.5), fitted * stretch, fitted)
