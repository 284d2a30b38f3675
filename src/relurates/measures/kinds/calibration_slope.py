"""Whether probabilities are too confident, which they tend to be after a small sample."""

import numpy as np

from relurates.curves.scale import Scale
from relurates.measures.kinds.log_loss import LEAST_PROBABILITY
from relurates.measures.measure import SmoothMeasure, UndefinedError


class CalibrationSlope(SmoothMeasure):
    """The slope of a logistic regression of the label on the predicted log odds. Below 1, those are too extreme."""

    kind: str = "calibration_slope"
    scale = Scale("calibration slope", best=1, worst=-np.inf, is_two_sided=True)
    needs = "probabilities"
    most_classes = 2

    def score(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray) -> float:
        return recalibration(labels, log_odds(predictions), weights)[1]

    def influences(self, labels: np.ndarray, predictions: np.ndarray, weights: np.ndarray, score: float) -> np.ndarray:
        odds = log_odds(predictions)
        if not np.ptp(odds):
            return np.zeros(len(labels))
        design = np.column_stack([np.ones(len(odds)), odds])
        chances = (1 + np.tanh(design @ recalibration(labels, odds, weights) / 2)) / 2
        information = design.T @ (design * (weights * chances * (1 - chances))[:, None])
        return weights * (labels - chances) * (design @ np.linalg.pinv(information)[1])


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    logs = np.log(probabilities.astype(float).clip(min=LEAST_PROBABILITY))
    return logs[:, 1] - logs[:, 0]


def recalibration(labels: np.ndarray, odds: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The intercept and the slope. Predictions that never vary have the slope 0."""
    from sklearn.linear_model import LogisticRegression

    if not np.ptp(odds):
        return np.zeros(2)
    negatives = odds[labels == 0]
    positives = odds[labels == 1]
    if not (np.ptp(labels) and negatives.max() > positives.min() and positives.max() > negatives.min()):
        raise UndefinedError("the calibration slope needs test rows of two classes whose predictions overlap")
    standardised = (odds[:, None] - odds.mean()) / odds.std()
    fitted = LogisticRegression(C=np.inf, tol=1e-8, max_iter=1000).fit(standardised, labels, sample_weight=weights)
    slope = fitted.coef_[0, 0] / odds.std()
    return np.array([fitted.intercept_[0] - slope * odds.mean(), slope])
