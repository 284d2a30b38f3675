"""A fitted estimator's methods as a fit's predictors."""

from functools import partial
from typing import Any

import numpy as np

from relurates.base.errors import InputError
from relurates.learners.learner import Fit
from relurates.learners.outputs import ClassReader, DivergedError, as_numbers, as_rows
from relurates.learners.parts import arguments, parts
from relurates.learners.renumbering import Renumbered
from relurates.problems.problem import Predictor, Sample

ABSENT_SCORE = float(np.finfo(np.float32).min)


def checked_fit(model: Any, tried: Any, sample: Sample) -> Fit:
    """Each predictor has worked on the points `tried`. A classifier needs neither probabilities nor scores."""
    read = ClassReader(sample.classes, np.unique(sample.y).astype(int)) if sample.classes else as_numbers

    def predict(points: Any) -> np.ndarray:
        return read(model.predict(points), len(points))

    predict(tried)
    if not isinstance(read, ClassReader):
        return Fit(predict, model=model)
    probabilities = partial(probabilities_of, model, read)
    if works(probabilities, tried, least=0, most=1):
        return Fit(predict, model=model, probabilities=probabilities)
    scores = partial(scores_of, model, read)
    return Fit(predict, model=model, scores=scores if works(scores, tried) else None)


def works(predictor: Predictor, points: Any, least: float = -np.inf, most: float = np.inf) -> bool:
    """A model may lack the method, leave it unimplemented, or give something else by that name."""
    try:
        outputs = predictor(points).round(5)
    except DivergedError:
        raise
    except Exception:
        return False
    return least <= outputs.min() and outputs.max() <= most


def probabilities_of(model: Any, read: ClassReader, points: Any) -> np.ndarray:
    rows = as_rows(model.predict_proba(points), len(points), "predict_proba")
    if rows.shape[1] == 1 and len(own_classes(model, read)) == 2:
        rows = np.hstack([1 - rows, rows])
    return for_all_classes(rows, model, read, absent=0)


def scores_of(model: Any, read: ClassReader, points: Any) -> np.ndarray:
    rows = as_rows(model.decision_function(points), len(points), "decision_function")
    if rows.shape[1] == 1:
        rows = np.hstack([-rows, rows])
    elif scores_pairs(model):
        raise InputError("the model's `decision_function` scores pairs of classes")
    return for_all_classes(rows, model, read, ABSENT_SCORE)


def scores_pairs(model: Any) -> bool:
    """Three classes have three pairs, so the shape does not tell."""
    return any(arguments(part).get("decision_function_shape") == "ovo" for part in parts(model))


def for_all_classes(rows: np.ndarray, model: Any, read: ClassReader, absent: float) -> np.ndarray:
    columns = own_classes(model, read)
    if rows.shape[1] != len(columns):
        columns = model.order if isinstance(model, Renumbered) else np.arange(read.classes)
    if rows.shape[1] != len(columns):
        raise InputError(f"the model gave {rows.shape[1]} columns for {len(read.present)} classes")
    table = np.full((len(rows), read.classes), absent, float)
    table[:, columns] = rows
    return table


def own_classes(model: Any, read: ClassReader) -> np.ndarray:
    """A model that was fitted beforehand, or after a sampler, may know other classes than the sample has."""
    classes = getattr(model, "classes_", read.present)
    read_anew = ClassReader(read.classes, read.present)  # `predict` may spell its classes in another way
    return read_anew(classes, len(classes))
