"""Refuse the input to `forecast` and `needed_size` that would give a plausible but wrong answer.

The tool's own curves never pass through here: their measure is known, so one that rises is forecast as it is.
"""

import numpy as np

from relurates.base.errors import InputError
from relurates.curves.context import MeanCurve
from relurates.curves.forecast import MIN_SIZES

FROM_FRAME = "`relurates.Curves.from_frame`"
# The forecaster was fitted to curves whose sizes span at least this factor.
LEAST_SPAN = 1.95


def looks_like_accuracy(curve: MeanCurve) -> bool:
    """Whether it is a share or a percentage that mostly rises, and either ends high or gains much."""
    means = curve.mean
    if len(means) < 2 or means.max() > 100 or means[-1] <= means[0]:
        return False
    best = 1 if means.max() <= 1 else 100
    is_high = means[-1] > 0.6 * best
    gains_much = means[-1] - means[0] > 0.1 * (best - means[0])
    ends_near_its_top = means[-1] - means.min() > 0.6 * np.ptp(means)
    ranks = means.argsort(stable=True).argsort()
    mostly_rises = np.corrcoef(np.arange(len(means)), ranks)[0, 1] > 0.4
    return bool((is_high or gains_much) and ends_near_its_top and mostly_rises)


def check_direction(curve: MeanCurve, training: MeanCurve) -> None:
    """A training error below the test error shows that lower is better."""
    is_error = len(training.mean) and (training.at(curve.log_size) - curve.mean).sum() < 0
    if not is_error and looks_like_accuracy(curve):
        raise InputError(
            f"these values rise from {curve.mean[0]:.3g} to {curve.mean[-1]:.3g} as an accuracy does, but they should "
            f"be errors, for which lower is better. Pass 1 − accuracy, or use {FROM_FRAME}, which takes the direction "
            "from the column's name. It also takes an error that really rises."
        )


def check_target(curve: MeanCurve, target: float) -> None:
    if len(curve.mean) and curve.mean.max() < 1 <= target <= 100:
        raise InputError(
            f"the target {target:g} looks like a percentage, since every error is below 1. For an error of "
            f"{target:g}%, pass {target / 100:g}. For a target accuracy, use {FROM_FRAME}."
        )


def check_span(curve: MeanCurve) -> None:
    sizes = np.exp(curve.log_size)
    if len(sizes) >= MIN_SIZES and sizes[-1] < LEAST_SPAN * sizes[0]:
        raise InputError(
            f"the sizes from {sizes[0]:,.6g} to {sizes[-1]:,.6g} are too close together to show a trend. Measure a "
            f"size of at most half the largest. {FROM_FRAME} reports on the sizes that you have."
        )
