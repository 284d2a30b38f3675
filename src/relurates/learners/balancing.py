"""Fit a classifier so that every class weighs the same: once, and inside each of its own folds."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import StackingClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression, RidgeClassifierCV
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import has_fit_parameter

from relurates.learners.parts import arguments, is_sampler, parts

# The parameters by which scikit-learn, XGBoost, LightGBM, CatBoost and imbalanced-learn weigh classes.
WEIGHING = ("class_weight", "class_weights", "auto_class_weights", "is_unbalance", "sampling_strategy")


class Balanced(ClassifierMixin, BaseEstimator):
    """Stands in for a classifier inside another, and balances whichever rows it is fitted to."""

    def __init__(self, wrapped: Any, seed: int) -> None:
        self.wrapped = wrapped
        self.seed = seed

    def fit(self, x: Any, y: np.ndarray) -> Self:
        fit_balanced(self.wrapped, x, y, self.seed)
        self.classes_ = getattr(self.wrapped, "classes_", np.unique(y))
        return self

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """A search's grid names the parameters of the classifier itself."""
        return self.wrapped.get_params() if deep else super().get_params(deep=False)

    def set_params(self, **params: Any) -> Self:
        self.wrapped.set_params(**params)
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name == "wrapped":
            raise AttributeError(name)
        return getattr(self.wrapped, name)


def fit_balanced(estimator: Any, x: Any, y: np.ndarray, seed: int) -> None:
    """By weights if the classifier takes them, and otherwise by repeating rows of the smaller classes."""
    select_by_balanced_score(estimator)
    takes_weights = has_fit_parameter(estimator, "sample_weight")
    if isinstance(estimator, Pipeline):
        fit_pipeline(estimator, x, y, seed)
    elif isinstance(estimator, VotingClassifier | StackingClassifier):
        balance_members(estimator, seed)
        estimator.fit(x, y)
    elif has_folds_around_a_classifier(estimator) and not takes_weights:
        estimator.estimator = Balanced(estimator.estimator, seed)
        estimator.fit(x, y)
    elif weighs_classes(estimator):
        estimator.fit(x, y)
    elif takes_weights:
        estimator.fit(x, y, sample_weight=compute_sample_weight("balanced", y))
    else:
        rows = repeated_rows(y, seed)
        estimator.fit(_safe_indexing(x, rows), y[rows])


def fit_pipeline(pipeline: Pipeline, x: Any, y: np.ndarray, seed: int) -> None:
    """The steps before the last get the rows as they are."""
    name, last = pipeline.steps[-1]
    if not any(is_sampler(step) for _, step in pipeline.steps):
        pipeline.steps = [*pipeline.steps[:-1], (name, Balanced(last, seed))]
    pipeline.fit(x, y)
    pipeline.steps[-1] = (name, last)


def balance_members(ensemble: Any, seed: int) -> None:
    members = ensemble.estimators
    ensemble.estimators = [(name, Balanced(one, seed) if is_member(one) else one) for name, one in members]
    if isinstance(ensemble, StackingClassifier):
        final = ensemble.final_estimator
        ensemble.final_estimator = Balanced(LogisticRegression() if final is None else final, seed)


def is_member(value: Any) -> bool:
    """An ensemble may also list "drop", and a stack a regressor."""
    return isinstance(value, BaseEstimator) and is_classifier(value)


def has_folds_around_a_classifier(estimator: Any) -> bool:
    has_folds = any("cv" in arguments(part) for part in parts(estimator))
    return has_folds and arguments(estimator).get("estimator") is not None


def weighs_classes(estimator: Any) -> bool:
    """Whether the user has seen to it. A calibration undoes the weights of the classifier inside it."""
    if isinstance(estimator, CalibratedClassifierCV):
        return False
    if isinstance(estimator, Pipeline):
        return any(is_sampler(step) for _, step in estimator.steps) or weighs_classes(estimator.steps[-1][1])
    own = arguments(estimator)
    if any(own.get(name) for name in WEIGHING) or own.get("scale_pos_weight") not in (None, 1):
        return True
    return "estimator" in own and weighs_classes(own["estimator"])


def select_by_balanced_score(estimator: Any) -> None:
    """Unless the user has set a score. RidgeClassifierCV's own goes by the weights."""
    for part in parts(estimator):
        own = arguments(part)
        is_unset = "cv" in own and own.get("scoring", "") in (None, "warn")
        if is_unset and is_member(part) and not isinstance(part, RidgeClassifierCV):
            part.scoring = "balanced_accuracy"


def repeated_rows(y: np.ndarray, seed: int) -> np.ndarray:
    """All rows in their order, and then the repeats."""
    from imblearn.over_sampling import RandomOverSampler

    rows = np.arange(len(y))
    if len(np.unique(y)) == 1:
        return rows
    repeated, _ = RandomOverSampler(random_state=seed).fit_resample(rows[:, None], y)
    return repeated[:, 0]
