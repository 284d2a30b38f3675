"""The usual measure for classes."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import MeanLoss


class Error(MeanLoss):
    """The share of rows whose class is predicted wrong."""

    kind: str = "error"
    scale = Scale("error", best=0, worst=1)
    needs = "classes"

    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        return predictions != labels
