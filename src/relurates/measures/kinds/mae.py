"""A measure for a regression that a few large errors do not decide."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import MeanLoss


class MeanAbsoluteError(MeanLoss):
    """The mean distance from the label."""

    kind: str = "mae"
    scale = Scale("mean absolute error")
    needs = "numbers"

    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return np.abs(predictions - labels)
