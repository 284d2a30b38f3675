"""The contract of a measure: from a learner's predictions for the test rows to a score."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from relurates.base.settings import Section
from relurates.curves.scale import Scale

JACKKNIFE_BLOCKS = 50

# Class numbers (n,), probabilities (n, classes), any scores (n, classes) that rank the rows, or a regression's (n,).
Output = Literal["classes", "probabilities", "scores", "numbers"]


@dataclass(frozen=True)
class TestRows:
    """The labels of the test rows, with their weights. Rows whose errors are correlated share a cluster."""

    __test__ = False  # for pytest

    labels: np.ndarray  # class numbers, or the values of a regression
    weights: np.ndarray
    clusters: np.ndarray  # numbered from 0


class UndefinedError(Exception):
    """The measure has no value on these test rows. The message says why."""


class Measure(Section, ABC):
    """A way to score predictions. A kind states its `scale` and what it `needs`, and defines `score`."""

    kinds_package = "relurates.measures.kinds"
    scale: ClassVar[Scale]  # its name, direction and range
    needs: ClassVar[Output]
    most_classes: ClassVar[float] = math.inf
    # Whether learners are to weigh every class alike.
    balances_classes: ClassVar[bool] = False

    kind: str

    @abstractmethod
    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float: ...

    def row_weights(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """How much each row counts."""
        return weights

    def deviations(self, test: TestRows, predictions: np.ndarray, score: float) -> np.ndarray:
        """What each block of clusters adds to the `score`, found by leaving it out."""
        blocks = test.clusters % JACKKNIFE_BLOCKS
        rests = [blocks != block for block in np.unique(blocks)]
        others = np.array([self.score(test.labels[rows], predictions[rows], test.weights[rows]) for rows in rests])
        return np.nan_to_num(np.nanmean(others) - others) * (1 - 1 / len(others))

    def estimate(self, test: TestRows, predictions: np.ndarray) -> dict[str, float]:
        """A cell's `risk` with its standard error, in which a cluster counts as one observation.

        `risk_step` is the most that one cluster adds. A bounded risk of 0 has the 95% upper limit `risk_limit`, by the
        rule of three.
        """
        score = float(self.score(test.labels, predictions, test.weights))
        risk = max(0.0, float(self.scale.risk(score)))
        clusters = int(test.clusters.max()) + 1
        estimate = {"risk": risk, "risk_se": risk, "risk_step": 0.0, "test_clusters": clusters}
        if clusters > 1:  # one alone is taken to vary as much as it is large
            deviations = self.deviations(test, predictions, score) * (-1 if self.scale.higher_is_better else 1)
            variance = deviations @ deviations * len(deviations) / (len(deviations) - 1)
            estimate |= {"risk_se": float(np.sqrt(variance)), "risk_step": float(max(0, deviations.max()))}
        if self.scale.is_two_sided:
            estimate["score"] = score
        if not risk and math.isfinite(self.scale.highest_risk):
            weights = self.row_weights(test.labels, test.weights)
            largest_share = np.bincount(test.clusters, weights).max() / weights.sum()
            estimate["risk_limit"] = self.scale.highest_risk * float(min(1, 3 * largest_share))
        return estimate


class SmoothMeasure(Measure):
    """A measure whose standard error has a closed form, which is far quicker than leaving rows out."""

    @abstractmethod
    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        """The score's derivative in the logarithm of each row's weight."""

    def deviations(self, test: TestRows, predictions: np.ndarray, score: float) -> np.ndarray:
        return np.bincount(test.clusters, self.influences(test.labels, predictions, test.weights, score))


class MeanLoss(SmoothMeasure):
    """A measure that is a weighted mean over the rows."""

    @abstractmethod
    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray: ...

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        return float(np.average(self.losses(labels, predictions), weights=self.row_weights(labels, weights)))

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        weights = self.row_weights(labels, weights)
        return weights / weights.sum() * (self.losses(labels, predictions) - score)


def with_classes_alike(labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The weights, scaled so that those of each class add up to 1."""
    masses = np.bincount(labels, weights)
    return weights / np.where(masses > 0, masses, 1)[labels]
