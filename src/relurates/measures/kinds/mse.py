"""The usual measure for a regression."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import MeanLoss


class MeanSquaredError(MeanLoss):
    """The mean of the squared differences from the label, in its own units."""

    kind: str = "mse"
    scale = Scale("mean squared error")
    needs = "numbers"

    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return (predictions - labels) ** 2
