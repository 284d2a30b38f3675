"""The squared error in the label's own units."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.kinds.mse import MeanSquaredError


class RootMeanSquaredError(MeanSquaredError):
    """The root of each test set's mean squared error."""

    kind: str = "rmse"
    scale = Scale("root mean squared error")

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        return super().score(labels, predictions, weights) ** 0.5

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        return super().influences(labels, predictions, weights, score**2) / (2 * score or 1)
