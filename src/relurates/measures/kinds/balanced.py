"""The error with every class weighing the same."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.kinds.error import Error
from relurates.measures.measure import with_classes_alike


class BalancedError(Error):
    """The mean over the classes of each one's error."""

    kind: str = "balanced"
    scale = Scale("balanced error", best=0, worst=1)
    balances_classes = True

    def row_weights(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return with_classes_alike(labels, weights)

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        """A row moves the error of its own class, and not that class's weight."""
        shares = with_classes_alike(labels, weights)
        losses = self.losses(labels, predictions)
        class_errors = np.bincount(labels, shares * losses)
        return shares * (losses - class_errors[labels]) / shares.sum()
