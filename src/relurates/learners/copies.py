"""A copy of a user's estimator for each fit, so that no fit sees the state of another."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

from relurates.base.errors import InputError
from relurates.learners.parts import parts


def own_copy(estimator: Any, is_global: bool) -> Any:
    """A global of the user's file is cloned. Any other keeps what `build` did to it, but may hold a global."""
    if is_global:
        with suppress(RuntimeError, TypeError, AttributeError):  # its constructor is not as scikit-learn wants it
            return clone(estimator)
    frozen = {id(part): part for part in parts(estimator) if isinstance(part, FrozenEstimator)}
    try:
        return deepcopy(estimator, frozen)
    except Exception as error:
        if is_global:
            raise InputError(f"build() should make a new estimator, since this one cannot be copied: {error}") from None
        return estimator
