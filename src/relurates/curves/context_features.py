"""What the forecaster reads off a curve's context. The features of a part that is unknown are all 0.

Errors count as multiples of the curve's last one, so no feature depends on their unit. As in `features`, u is
log(n / the largest n seen), and a `reach` is a u above 0.
"""

import numpy as np

from relurates.curves.context import Context
from relurates.curves.features import line
from relurates.curves.observed import Observed

# How many features each part gives, in their order.
WIDTHS = {"training": 14, "others": 9, "constant": 4}
LOOKBACKS = np.array([0, 0.7, 1.4, 2.8])
# Keeps the logarithm of an error of 0 finite.
SMALL = 0.01


def describe_context(curve: Observed, context: Context, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features (len(reach), features), and a simple forecast (len(reach),) from the training error.

    The context's errors include the curve's `offset`.
    """
    context = context.mapped(lambda error: error / np.exp(curve.height[-1]))
    of_training, forecast = training_features(curve, context, reach)
    fixed = np.concatenate([others_features(curve, context), constant_features(curve, context)])
    return np.column_stack([of_training, np.tile(fixed, (len(reach), 1))]), forecast


def training_features(curve: Observed, context: Context, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The simple forecast is that of least squares: the gap to the test error closes as 1/n, from both sides alike."""
    if not context.training.reaches(curve.log_size[-1]):
        return np.zeros((len(reach), WIDTHS["training"])), np.zeros(len(reach))
    u = curve.log_size - curve.log_size[-1]
    test = np.exp(curve.height - curve.height[-1])
    training = context.training.at(curve.log_size).clip(0, 2 * test)
    gap = test - training
    recent = np.exp(u / 0.8) + 1e-6
    trend = line(u, training, recent)
    closing = line(u, np.log(gap.clip(0) + SMALL), recent)

    half_gap = max(0, gap[-1]) / 2
    forecast = np.log(1 - half_gap + half_gap * np.exp(-reach))
    fixed = [
        1,
        context.is_inferred,
        *np.arcsinh(2 * np.interp(-LOOKBACKS, u, training)),
        np.log(training[-1] + SMALL) / 2 + 1,
        np.arcsinh(20 * gap[-1]) / 2,
        np.arcsinh(20 * trend.slope) / 2,
        np.arcsinh(20 * trend.scatter) / 2,
        np.arcsinh(2 * closing.slope),
        closing.height / 2 + 1,
        np.arcsinh(2 * line(u, training / test, recent).slope),
    ]
    return np.column_stack([np.tile(fixed, (len(reach), 1)), np.arcsinh(5 * forecast)]), forecast


def others_features(curve: Observed, context: Context) -> np.ndarray:
    """The level and the last two steps of the best other curve, and of their mean."""
    others = [other for other in context.others if other.reaches(curve.log_size[-1])]
    if not others:
        return np.zeros(WIDTHS["others"])
    heights = np.log(np.array([other.at(curve.log_size[-1] - LOOKBACKS[:3]) for other in others]) + SMALL)
    best = heights[heights[:, 0].argmin()]
    mean = heights.mean(axis=0)
    levels = np.array([best[0], mean[0], heights[:, 0].max()]) - np.log1p(SMALL)
    return np.array([1, np.log(len(others)) / 2, *np.arcsinh(5 * np.r_[levels, np.diff(best), np.diff(mean)]) / 2])


def constant_features(curve: Observed, context: Context) -> np.ndarray:
    if not context.constant > 0:
        return np.zeros(WIDTHS["constant"])
    lead = np.log(context.constant)
    first_lead = lead - (curve.height[0] - curve.height[-1])
    return np.array([1, np.arcsinh(lead), np.tanh(8 * lead), np.arcsinh(5 * first_lead) / 2])
