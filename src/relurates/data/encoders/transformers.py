"""The scikit-learn transformers that the encoders are made of. Saved estimators refer to them by name."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, TargetEncoder

# Scores up to this size stay as they are. Larger ones keep their order, but never reach twice this.
LINEAR_SCORES = 4.0
# From the 10% to the 90% quantile of a standard normal distribution.
NORMAL_RANGE = 2.563
EPOCH = pd.Timestamp("1970-01-01").as_unit("s")  # in nanoseconds, times would end in the year 2262
DAY = 86_400
PERIODS = (DAY, 7 * DAY, 365.2425 * DAY)
ENCODING_FOLDS = 5


class Scores(TransformerMixin, BaseEstimator):
    """Standard scores from the median and the 10% and 90% quantiles, which a few wild values do not move.

    A missing value scores 0, and a column that never varies is 0 throughout.
    """

    def fit(self, X: np.ndarray, y: None = None) -> Self:
        x = np.where(np.isnan(X).all(axis=0), 0, X)
        low, self.centre_, high = np.nanquantile(x, [0.1, 0.5, 0.9], axis=0)
        self.spread_ = (high - low) / NORMAL_RANGE
        # Where most values are the same, the others set the scale.
        for column in np.flatnonzero(high == low):
            deviations = np.abs(x[:, column] - self.centre_[column])
            self.spread_[column] = np.median(deviations[deviations > 0]) if (deviations > 0).any() else np.inf
        return self

    def transform(self, X: np.ndarray) -> np.ndarray:
        scores = np.nan_to_num((X - self.centre_) / self.spread_)
        size = np.maximum(np.abs(scores), LINEAR_SCORES)
        return np.clip(scores, -LINEAR_SCORES, LINEAR_SCORES) * (2 - LINEAR_SCORES / size)


class RepeatedCycles(TransformerMixin, BaseEstimator):
    """`cycles`, with zeros for each period that a column's training rows do not cover twice."""

    def fit(self, X: pd.DataFrame, y: None = None) -> Self:
        spans = pd.DataFrame(as_floats(X)).agg(["min", "max"]).diff().to_numpy()[1]
        self.is_used_ = np.repeat([spans >= 2 * period for period in PERIODS], 2, axis=0)  # (waves, columns)
        return self

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        return cycles(X) * self.is_used_.ravel()


class LabelMeans(TransformerMixin, BaseEstimator):
    """scikit-learn's `TargetEncoder` for each standardised target. `fit_transform` hides each row's own label from it.

    Its folds are not shuffled, so that the rows of one subject or one time stay together.
    """

    def __init__(self, most_classes: int) -> None:
        self.most_classes = most_classes

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: np.ndarray, y: np.ndarray) -> np.ndarray:
        folds = KFold(min(ENCODING_FOLDS, max(2, len(y))))
        targets = targets_of(y, self.most_classes)
        self.encoders_ = [TargetEncoder(target_type="continuous", cv=folds) for _ in targets]
        pairs = list(zip(self.encoders_, targets, strict=True))
        if len(y) == 1:
            return np.hstack([encoder.fit(X, target).transform(X) for encoder, target in pairs])
        return np.hstack([encoder.fit_transform(X, target) for encoder, target in pairs])

    def transform(self, X: np.ndarray) -> np.ndarray:
        return np.hstack([encoder.transform(X) for encoder in self.encoders_])


def targets_of(y: np.ndarray, most_classes: int) -> list[np.ndarray]:
    """A number or one of two classes, or else whether a row is of each of the commonest classes."""
    targets = [y]
    if y.dtype.kind == "i":
        classes = pd.Series(y).value_counts().index[:most_classes]
        targets = [y == own for own in sorted(classes)]
    return [(target - target.mean()) / (target.std() or 1) for target in targets]


def as_floats(columns: pd.DataFrame) -> np.ndarray:
    """Numbers as they are, and times as seconds since 1970."""
    times = columns.select_dtypes("datetime")
    seconds = {name: (column - EPOCH).dt.total_seconds() for name, column in times.items()}
    return columns.assign(**seconds).to_numpy(float)


def as_text(columns: pd.DataFrame) -> np.ndarray:
    """A missing value is a category of its own."""
    return columns.astype("str").fillna("").to_numpy(object)


def cycles(times: pd.DataFrame) -> np.ndarray:
    """Where each time lies in its day, its week and its year."""
    angles = [2 * np.pi * (as_floats(times) % period) / period for period in PERIODS]
    return np.nan_to_num(np.hstack([wave(angle) for angle in angles for wave in (np.sin, np.cos)]))


def after(function: Callable[[pd.DataFrame], np.ndarray], transformer: Any) -> Pipeline:
    return make_pipeline(FunctionTransformer(function), transformer)
