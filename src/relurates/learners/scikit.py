"""Learners that are scikit-learn estimators. scikit-learn is imported on use."""

import importlib
from abc import abstractmethod
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.errors import InputError
from relurates.base.imports import importing
from relurates.learners.learner import Classifier, Fit, Regressor
from relurates.learners.outputs import DivergedError
from relurates.problems.problem import Predictor, Sample

# A fitted model first predicts so many rows of its sample, which shows what it can give.
TRIED_ROWS = 16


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
            importlib.import_module("relurates.learners.balancing")
            importlib.import_module("relurates.learners.columns")
        return super().start(gpu, stack_size)

    def fit(self, sample: Sample) -> Fit:
        return fit_estimator(self.build(sample), sample)

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        save_estimator(fit, encoder, path)


def fit_estimator(estimator: Any, sample: Sample) -> Fit:
    """Its unset random states are the cell's seed. Under the balanced measure, every class weighs the same."""
    from relurates.learners.columns import column_step
    from relurates.learners.folds import shortage
    from relurates.learners.predictors import checked_fit

    prepare(estimator, sample)
    step = column_step(estimator, sample)
    x = (
        step.transform(sample.table().raw.iloc[sample.rows])
        if step and sample.table
        else np.ascontiguousarray(sample.x)
    )
    try:
        model = fit_classifier(estimator, x, sample) if sample.classes else fit_rows(estimator, x, sample.y, sample)
        fit = checked_fit(model, x[:TRIED_ROWS], sample)
        return after_step(step, fit) if step else fit
    except DivergedError as error:
        return Fit(None, {"status": "diverged", "reason": str(error)})
    except ValueError as error:
        if reason := shortage(error):
            return Fit(None, {"status": "skipped", "reason": reason})
        raise


def after_step(step: Any, fit: Fit) -> Fit:
    """The same fit, for a table's raw rows."""
    from sklearn.pipeline import Pipeline

    def of_rows(predict: Predictor | None) -> Predictor | None:
        return (lambda rows: predict(step.transform(rows))) if predict else None

    predictors: dict[str, Any] = {name: of_rows(getattr(fit, name)) for name in ("predict", "probabilities", "scores")}
    return replace(fit, **predictors, model=Pipeline([("encoder", step), ("model", fit.model)]), takes_columns=True)


def prepare(estimator: Any, sample: Sample) -> None:
    """Check that it is of the kind that the problem needs, and seed it."""
    from sklearn.base import BaseEstimator
    from sklearn.utils import get_tags

    if not isinstance(estimator, BaseEstimator):
        return
    wanted = "classifier" if sample.classes else "regressor"
    if get_tags(estimator).estimator_type not in (wanted, None):
        raise InputError(f"this problem needs a {wanted}, and {type(estimator).__name__} is not one")
    unset = [key for key, value in estimator.get_params().items() if key.endswith("random_state") and value is None]
    estimator.set_params(**dict.fromkeys(unset, sample.seed))


def fit_classifier(estimator: Any, x: Any, sample: Sample) -> Any:
    """A small sample may lack some classes. Many estimators insist on two, and some on numbers without gaps."""
    from sklearn.dummy import DummyClassifier

    from relurates.learners.renumbering import Renumbered, knows_table_numbers, renumber_arguments

    y = sample.y.astype(int)
    present, numbers = np.unique(y, return_inverse=True)
    if len(present) == 1:
        return DummyClassifier().fit(x, y)
    if len(present) == sample.classes or knows_table_numbers(estimator):
        return fit_rows(estimator, x, y, sample)
    renumber_arguments(estimator, present)
    return Renumbered(fit_rows(estimator, x, numbers, sample), present, sample.classes)


def fit_rows(estimator: Any, x: Any, y: np.ndarray, sample: Sample) -> Any:
    from relurates.learners.balancing import fit_balanced
    from relurates.learners.folds import folds_by_group

    with folds_by_group(estimator, x, y, sample.groups):
        if sample.classes and sample.is_balanced:
            fit_balanced(estimator, x, y, sample.seed)
        else:
            estimator.fit(x, y)
    return estimator


def save_estimator(fit: Fit, encoder: Any, path: Path) -> None:
    import joblib
    from sklearn.pipeline import Pipeline

    joblib.dump(Pipeline([("encoder", encoder), ("model", fit.model)]) if encoder else fit.model, path)
