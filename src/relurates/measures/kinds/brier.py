"""The squared error of probabilities."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import MeanLoss


class BrierScore(MeanLoss):
    """Summed over the classes. For two classes it is halved, as is usual, and so is that of one probability."""

    kind: str = "brier"
    scale = Scale("Brier score", worst=2)
    needs = "probabilities"

    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        classes = predictions.shape[1]
        differences = predictions.astype(float) - (labels[:, None] == np.arange(classes))
        return (differences**2).sum(axis=1) / (2 if classes == 2 else 1)
