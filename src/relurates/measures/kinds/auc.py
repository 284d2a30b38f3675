"""A measure of how well the rows are ranked, which shows learning even where one class is rare."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.measure import SmoothMeasure, UndefinedError, with_classes_alike


class AreaUnderCurve(SmoothMeasure):
    """The area under the ROC curve. With more than two classes, the mean over each against the rest."""

    kind: str = "auc"
    scale = Scale("AUC", best=1, worst=0)
    needs = "scores"

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        from sklearn.metrics import roc_auc_score

        ranked = ranked_classes(labels)
        return np.mean([roc_auc_score(labels == own, predictions[:, own], sample_weight=weights) for own in ranked])

    def row_weights(self, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return with_classes_alike(labels, weights)

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        ranked = ranked_classes(labels)
        total = np.zeros(len(labels))
        for own in ranked:
            total += placements(labels == own, predictions[:, own], weights)
        return total / len(ranked)


def ranked_classes(labels: np.ndarray) -> np.ndarray:
    """Of two classes, one gives the other's area too."""
    present = np.unique(labels)
    if len(present) < 2:
        raise UndefinedError("the AUC needs test rows of two classes")
    return present[1:] if len(present) == 2 and present[1] == 1 else present


def placements(is_positive: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """DeLong's: the share of the other class that each row is ranked right against, less the area, times its weight."""
    shares = with_classes_alike(is_positive.astype(int), weights)
    levels = np.unique(scores, return_inverse=True)[1]
    positives = np.bincount(levels, shares * is_positive)
    negatives = np.bincount(levels, shares * ~is_positive)
    negatives_below = np.cumsum(negatives) - negatives / 2
    positives_above = 1 - np.cumsum(positives) + positives / 2
    area = positives @ negatives_below
    return shares * (np.where(is_positive, negatives_below[levels], positives_above[levels]) - area)
