"""`relurates.forecast` and `relurates.needed_size`: the report's answers for one curve, given as plain lists."""

from collections.abc import Mapping
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves.context import UNKNOWN, Context, MeanCurve
from relurates.curves.forecast import Forecast
from relurates.curves.mistakes import check_direction, check_span, check_target
from relurates.curves.observed import checked
from relurates.curves.outlook import NeededSize, Outlook


def forecast(
    size: ArrayLike,
    error: ArrayLike,
    at: ArrayLike,
    seed: ArrayLike | None = None,
    limit: ArrayLike | None = None,
    *,
    test_size: float | None = None,
    train_error: ArrayLike | None = None,
    others: Mapping[str, ArrayLike] | None = None,
    constant: float | None = None,
    linear: bool = False,
) -> Forecast:
    """Forecast the mean error at larger training sizes, from one point for each size and seed.

    It refuses errors that rise as an accuracy does, and sizes that span less than a factor of two.

    Args:
        size: Each point's training size n.
        error: Each point's error, in any unit. Lower is better. It may be 0, or NaN for no result.
        at: The size or sizes to forecast.
        seed: Each point's seed, if the points of a seed are correlated.
        limit: The upper limit of each error of 0. It matters only if every error of the curve is 0.
        test_size: For error rates, the number of test rows. The interval then includes their sampling error.
        train_error: Each point's error on its own training sample.
        others: By name, other learners' errors at the same points, with NaN for those that they lack.
        constant: The error of a prediction that ignores the features.
        linear: Whether the learner is linear. It is then promised nothing below its `train_error`.

    Returns:
        The `estimate` at each size, with its 95% interval from `low` to `high`. Within the measured sizes this is the
        curve itself. It is NaN below them, and also above them if there are fewer than three. `chance(target)` gives
        the probability that the error there is at most a target.
    """
    context = context_from(size, train_error, others, constant, linear)
    outlook = outlook_from(size, error, seed, limit, test_size, context)
    expected = outlook.expected(at)
    if np.any(expected.at > outlook.sizes.max(initial=0)):
        check_span(MeanCurve.of(size, error))
    return Forecast(expected.at, expected.quantiles.clip(max=1)) if test_size else expected


def needed_size(
    size: ArrayLike,
    risk: ArrayLike,
    target: float,
    seed: ArrayLike | None = None,
    limit: ArrayLike | None = None,
    *,
    test_size: float | None = None,
    train_error: ArrayLike | None = None,
    others: Mapping[str, ArrayLike] | None = None,
    constant: float | None = None,
    linear: bool = False,
) -> NeededSize:
    """The training size at which the mean risk first falls to a target.

    It refuses what `forecast` does, and a target that looks like a percentage.

    Args:
        size: Each point's training size n.
        risk: Each point's risk. Lower is better.
        target: The risk to reach.
        seed: Each point's seed, if the points of a seed are correlated.
        limit: The upper limit of each error of 0. It matters only at a size where all errors are 0.
        test_size: For error rates, the number of test rows. The interval then includes their sampling error.
        train_error: Each point's risk on its own training sample.
        others: By name, other learners' risks at the same points, with NaN for those that they lack.
        constant: The risk of a prediction that ignores the features.
        linear: Whether the learner is linear. It is then promised nothing below its `train_error`.

    Returns:
        The size `n` with its 95% interval from `n_low` to `n_high`, and the `reason` for the `answer`. That is
        `already_met`, `measured`, `forecast`, `unlikely` (`n` is infinite) or `unknown` (`n` is NaN).
    """
    context = context_from(size, train_error, others, constant, linear)
    outlook = outlook_from(size, risk, seed, limit, test_size, context)
    curve = MeanCurve.of(size, risk)
    check_target(curve, target)
    needed = outlook.needed(target)
    if needed.extrapolated:
        check_span(curve)
    return needed


def context_from(
    size: ArrayLike,
    train_error: ArrayLike | None,
    others: Mapping[str, ArrayLike] | None,
    constant: float | None,
    linear: bool,
) -> Context:
    def mean_curve(name: str, error: ArrayLike) -> MeanCurve:
        try:
            sizes, errors, _ = checked(size, error, None)
        except InputError as fault:
            raise InputError(f"{name} should hold one error for each point: {fault}") from None
        return MeanCurve.of(sizes, errors)

    if not (others is None or hasattr(others, "items")):
        raise InputError("`others` should name each learner, as in {'forest': errors}")
    if not (constant is None or (isinstance(constant, Real) and 0 < float(constant) < np.inf)):
        raise InputError(f"`constant` should be one positive error; got {constant!r}")
    return Context(
        training=UNKNOWN if train_error is None else mean_curve("`train_error`", train_error),
        others=[] if others is None else [mean_curve(f"`others[{name!r}]`", own) for name, own in others.items()],
        constant=np.nan if constant is None else constant,
        is_linear=linear,
    )


def outlook_from(
    size: ArrayLike,
    error: ArrayLike,
    seed: ArrayLike | None,
    limit: ArrayLike | None,
    test_size: float | None,
    context: Context,
) -> Outlook:
    sizes, errors, _ = checked(size, error, seed)
    check_direction(MeanCurve.of(sizes, errors), context.training)
    if test_size is None or not len(errors):
        return Outlook.of(size, error, seed, limit, context=context)

    if not (isinstance(test_size, Real) and 1 <= float(test_size) < np.inf):
        raise InputError(f"`test_size` should be the number of test rows; got {test_size!r}")
    if errors.max() > 1:
        raise InputError(f"`test_size` needs error rates from 0 to 1, and one error is {errors.max():g}")
    last = errors[sizes == sizes.max()]
    relative_error = np.sqrt(np.mean(last * (1 - last)) / test_size) / (last.mean() or 1)
    if limit is None:  # the rule of three
        limit = min(1, 3 / test_size)
    return Outlook.of(size, error, seed, limit, relative_error, context=context)
