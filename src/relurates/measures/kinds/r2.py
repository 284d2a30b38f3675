"""The share of the label's variance that is explained."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import SmoothMeasure, UndefinedError


class Determination(SmoothMeasure):
    """One less the mean squared error over the variance of the test rows' labels."""

    kind: str = "r2"
    scale = Scale("R²", best=1, worst=-np.inf)
    needs = "numbers"

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        from sklearn.metrics import r2_score

        if not np.ptp(labels):
            raise UndefinedError("R² needs test rows whose labels differ")
        return r2_score(labels, predictions, sample_weight=weights)

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        spreads = weights * (labels - np.average(labels, weights=weights)) ** 2
        return ((1 - score) * spreads - weights * (predictions - labels) ** 2) / spreads.sum()
