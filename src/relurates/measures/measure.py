"""The contract of a measure: from a learner's predictions for the test rows to a score."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from relurates.base.settings import Section
from relurates.curves.scale import Scale

JACKKNIFE_BLOCKS = 50


@dataclass(frozen=True)
class TestRows:
    """The labels of the test rows, with their weights. Rows whose errors are correlated share a cluster."""

    __test__ = False  # for pytest

    labels: np.ndarray  # class numbers, or the values of a regression
    weights: np.ndarray
    clusters: np.ndarray  # numbered from 0


class Measure(Section, ABC):
    """A way to score predictions. A kind states its `scale` and what it `needs`, and defines `score`."""

    kinds_package = "relurates.measures.kinds"
    scale: ClassVar[Scale]  # its name, direction and range
    # What it takes of a learner: class numbers (n,), probabilities (n, classes), or a regression's values (n,).
    needs: ClassVar[Literal["classes", "probabilities", "numbers"]]
    # Whether learners are to weigh every class alike.
    balances_classes: ClassVar[bool] = False

    kind: str

    @abstractmethod
    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float: ...

    def estimate(self, test: TestRows, predictions: np.ndarray) -> dict[str, float]:
        """A cell's `risk`, and its standard error `risk_se`, from leaving out one block of clusters at a time."""

        def risk_of(rows: np.ndarray | slice) -> float:
            return float(self.scale.risk(self.score(test.labels[rows], predictions[rows], test.weights[rows])))

        blocks = test.clusters % JACKKNIFE_BLOCKS
        others = [risk_of(blocks != block) for block in np.unique(blocks)] if blocks.any() else [0]
        variance = (len(others) - 1) * np.nanvar(others)
        return {"risk": max(0, risk_of(slice(None))), "risk_se": float(np.sqrt(variance))}


class MeanLoss(Measure):
    """A measure that is a weighted mean over the rows, whose standard error has a closed form."""

    @abstractmethod
    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray: ...

    def row_weights(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        return float(np.average(self.losses(labels, predictions), weights=self.row_weights(labels, weights)))

    def estimate(self, test: TestRows, predictions: np.ndarray) -> dict[str, float]:
        """A bounded loss that is 0 throughout has the 95% upper limit `risk_limit`: the rule of three."""
        risk = self.score(test.labels, predictions, test.weights)
        weights = self.row_weights(test.labels, test.weights)
        shares = weights / weights.sum()
        deviations = np.bincount(test.clusters, shares * (self.losses(test.labels, predictions) - risk))
        estimate = {"risk": risk, "risk_se": float(np.linalg.norm(deviations))}
        if not risk and np.isfinite(self.scale.worst):
            estimate["risk_limit"] = self.scale.worst * float(min(1, 3 * np.bincount(test.clusters, shares).max()))
        return estimate
