"""Number a sample's classes without gaps, as XGBoost insists, and give the fitted model the table's numbers back."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.frozen import FrozenEstimator

from relurates.learners.outputs import ClassReader
from relurates.learners.parts import arguments, parts

KEYED_BY_CLASS = ("class_weight", "sampling_strategy")
GRIDS = ("param_grid", "param_distributions")


class Renumbered(ClassifierMixin, BaseEstimator):
    """A fitted classifier whose class i is the table's class `present[i]`."""

    def __init__(self, estimator: Any, present: np.ndarray, classes: int) -> None:
        self.estimator = estimator
        self.present = present
        self.classes = classes

    @property
    def classes_(self) -> np.ndarray:
        own = getattr(self.estimator, "classes_", np.arange(len(self.present)))
        return self.table_numbers(own, len(own))

    def fit(self, x: Any, y: np.ndarray) -> None:
        raise NotImplementedError("this model is fitted already. To fit it again, fit its `estimator`.")

    def predict(self, x: Any) -> np.ndarray:
        return self.table_numbers(self.estimator.predict(x), len(x))

    @property
    def order(self) -> np.ndarray:
        """A model that is built for all classes has outputs to spare, and those stand for the absent ones."""
        return np.append(self.present, np.setdiff1d(np.arange(self.classes), self.present))

    def table_numbers(self, outputs: Any, size: int) -> np.ndarray:
        read = ClassReader(self.classes, np.arange(len(self.present)))
        return self.order[read(outputs, size)]

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if name not in ("predict_proba", "predict_log_proba", "decision_function"):
            raise AttributeError(name)
        return getattr(self.estimator, name)


def knows_table_numbers(estimator: Any) -> bool:
    """Whether a classifier in it was fitted beforehand."""
    is_frozen = any(isinstance(part, FrozenEstimator) and is_classifier(part) for part in parts(estimator))
    return is_frozen or any(arguments(part).get("cv") == "prefit" for part in parts(estimator))


def renumber_arguments(estimator: Any, present: np.ndarray) -> None:
    """Give the new numbers to the keys of each `class_weight`, and drop those of absent classes."""
    numbers = {int(old): new for new, old in enumerate(present)}
    distinct = {id(part): part for part in parts(estimator)}
    for part in distinct.values():
        for name, value in arguments(part).items():
            if name in (*KEYED_BY_CLASS, *GRIDS):
                setattr(part, name, renumbered(name, value, numbers))


def renumbered(name: str, value: Any, numbers: dict[int, int]) -> Any:
    if isinstance(value, list | tuple):
        return [renumbered(name, item, numbers) for item in value]
    if not isinstance(value, dict):
        return value
    if name in GRIDS:
        return value | {key: renumbered(key, value[key], numbers) for key in value if key.endswith(KEYED_BY_CLASS)}
    return {numbers[key]: item for key, item in value.items() if key in numbers}
