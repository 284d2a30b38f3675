"""A measure of probabilities that punishes confident mistakes."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import MeanLoss

# As in scikit-learn, so that one certain mistake does not make the mean infinite.
LEAST_PROBABILITY = np.finfo(np.float32).eps


class LogLoss(MeanLoss):
    """The mean of minus the natural logarithm of the probability that the right class gets."""

    kind: str = "log_loss"
    scale = Scale("log loss")
    needs = "probabilities"

    def losses(self, labels: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        of_label = predictions[np.arange(len(labels)), labels].astype(float)
        return -np.log(of_label.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
