"""Learners that are scikit-learn estimators. scikit-learn is imported on use."""

import importlib
from abc import abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.errors import InputError
from relurates.base.imports import importing
from relurates.learners.learner import Classifier, Fit, Regressor
from relurates.problems.problem import Sample


class ScikitLearner(Classifier, Regressor):
    @abstractmethod
    def build(self, sample: Sample) -> Any:
        """An estimator that is not yet fitted."""

    @property
    def model_suffix(self) -> str:
        return ".joblib"

    def start(self, gpu: bool, stack_size: int) -> str:
        with importing():
            importlib.import_module("sklearn.ensemble")  # which loads most of the rest
        return super().start(gpu, stack_size)

    def fit(self, sample: Sample) -> Fit:
        return fit_estimator(self.build(sample), sample)

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        save_estimator(fit, encoder, path)


def fit_estimator(estimator: Any, sample: Sample) -> Fit:
    """Its unset random states are the cell's seed. Under the balanced measure, every class weighs the same."""
    from sklearn.base import BaseEstimator, is_classifier, is_regressor
    from sklearn.dummy import DummyClassifier

    if isinstance(estimator, BaseEstimator):
        if (is_regressor if sample.classes else is_classifier)(estimator):
            wanted = "classifier" if sample.classes else "regressor"
            raise InputError(f"this problem needs a {wanted}, and {type(estimator).__name__} is not one")
        unset = [key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None]
        estimator.set_params(**dict.fromkeys(unset, sample.seed))
    x = np.ascontiguousarray(sample.x)
    if not sample.classes:
        estimator.fit(x, sample.y)
        return Fit(lambda points: np.ravel(estimator.predict(points)), model=estimator)

    # A small sample may lack some classes, and many estimators insist on two.
    y = sample.y.astype(int)
    if len(np.unique(y)) == 1:
        estimator = DummyClassifier()
    if sample.is_balanced:
        estimator = fit_balanced(estimator, x, y, sample.seed)
    else:
        estimator.fit(x, y)

    def predict(points: np.ndarray) -> np.ndarray:
        return np.ravel(estimator.predict(points)).astype(int)

    def probabilities(points: np.ndarray) -> np.ndarray:
        of_all_classes = np.zeros((len(points), sample.classes))
        of_all_classes[:, np.unique(y)] = estimator.predict_proba(points)
        return of_all_classes

    return Fit(predict, model=estimator, probabilities=probabilities if hasattr(estimator, "predict_proba") else None)


def fit_balanced(estimator: Any, x: np.ndarray, y: np.ndarray, seed: int) -> Any:
    """By weights if the estimator takes them, and otherwise by repeating rows of the smaller classes."""
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.validation import has_fit_parameter

    if has_fit_parameter(estimator, "sample_weight"):
        estimator.fit(x, y, sample_weight=compute_sample_weight("balanced", y))
    else:
        from imblearn.over_sampling import RandomOverSampler

        estimator.fit(*RandomOverSampler(random_state=seed).fit_resample(x, y))
    return estimator


def save_estimator(fit: Fit, encoder: Any, path: Path) -> None:
    import joblib
    from sklearn.pipeline import Pipeline

    joblib.dump(Pipeline([("encoder", encoder), ("model", fit.model)]) if encoder else fit.model, path)
