"""The estimators that an estimator is made of."""

from collections.abc import Iterator
from typing import Any

from sklearn.frozen import FrozenEstimator


def arguments(estimator: Any) -> dict[str, Any]:
    """Its own parameters. A frozen estimator has none to change, and nor has an object of another interface."""
    if isinstance(estimator, FrozenEstimator) or not hasattr(estimator, "get_params"):
        return {}
    try:
        return estimator.get_params(deep=False)
    except TypeError, AttributeError:
        return {}


def parts(value: Any) -> Iterator[Any]:
    """An estimator and all that are inside it, among them those that a search would try."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from parts(item)
    elif hasattr(value, "fit") and not isinstance(value, type):
        yield value
        yield from parts(arguments(value))


def is_sampler(step: Any) -> bool:
    return hasattr(step, "fit_resample")
