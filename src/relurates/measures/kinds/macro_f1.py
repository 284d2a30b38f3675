"""A measure of predicted classes in which a rare one counts as much as a common one."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import SmoothMeasure, with_classes_alike


class MacroF1(SmoothMeasure):
    """The mean of F1 over the classes that occur or are predicted."""

    kind: str = "macro_f1"
    scale = Scale("macro F1", best=1, worst=0)
    needs = "classes"

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        from sklearn.metrics import f1_score

        return f1_score(labels, predictions, average="macro", sample_weight=weights, zero_division=0)

    def row_weights(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return with_classes_alike(labels, weights)

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        """A class's F1 is twice its hits, over its labels and predictions together."""
        classes = 1 + max(labels.max(), predictions.max())
        is_hit = labels == predictions
        totals = np.bincount(labels, weights, classes) + np.bincount(predictions, weights, classes)
        per_total = np.divide(1, totals, out=np.zeros(classes), where=totals > 0)
        f1 = 2 * np.bincount(labels, weights * is_hit, classes) * per_total
        as_label = (2 * is_hit - f1[labels]) * per_total[labels]
        as_prediction = -f1[predictions] * per_total[predictions]
        return weights * (as_label + as_prediction) / np.count_nonzero(totals)
