"""A classifier's risk, as the paper counts it and as a weighted estimate."""

from collections.abc import Iterable

import numpy as np

from relurates.problems.problem import Predictor

Labelled = tuple[np.ndarray, np.ndarray]  # x, label
Weighted = tuple[np.ndarray, np.ndarray, np.ndarray]  # x, label, weight


def predicted_classes(outputs: np.ndarray) -> np.ndarray:
    """The class numbers (n,) that a classifier's outputs stand for."""
    if outputs.ndim == 2:
        return outputs.argmax(axis=1)
    return outputs >= 0 if outputs.dtype.kind == "f" else outputs


def count_errors(predict: Predictor, chunks: Iterable[Labelled]) -> tuple[int, int]:
    """The number of errors and the number of points."""
    errors = size = 0
    for x, label in chunks:
        errors += int(np.count_nonzero(predicted_classes(predict(x)) != label))
        size += len(label)
    return errors, size


def weighted_risk(predict: Predictor, chunks: Iterable[Weighted]) -> dict[str, float]:
    """The weighted share of errors, `risk`, with its standard error `risk_se`.

    If no point is wrong the risk is 0, and `risk_limit` is its 95% upper limit: the rule of three, for errors
    that fall where the weights are largest.
    """
    total = squares = wrong_total = wrong_squares = largest = 0.0
    for x, label, weight in chunks:
        wrong = weight[predicted_classes(predict(x)) != label]
        total += weight.sum()
        squares += weight @ weight
        wrong_total += wrong.sum()
        wrong_squares += wrong @ wrong
        largest = max(largest, weight.max())
    risk = wrong_total / total
    variance = wrong_squares * (1 - risk) ** 2 + max(0, squares - wrong_squares) * risk**2
    estimate = {"risk": float(risk), "risk_se": float(np.sqrt(variance) / total)}
    return estimate if risk else estimate | {"risk_limit": float(min(1, 3 * largest / total))}


def with_noise(estimate: dict[str, float], bayes_risk: float) -> dict[str, float]:
    """From a `weighted_risk` whose weights include each label's certainty, which has the mean 1 − 2·`bayes_risk`.

    Noise adds a known amount to the risk, so none has to be drawn.
    """
    excess = {name: (1 - 2 * bayes_risk) * value for name, value in estimate.items()}
    limit = {"excess_limit": excess["risk_limit"]} if "risk_limit" in excess else {}
    return {"risk": bayes_risk + excess["risk"], "risk_se": excess["risk_se"], "excess_risk": excess["risk"]} | limit
