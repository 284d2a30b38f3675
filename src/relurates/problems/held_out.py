"""Test a predictor on the rows that a table's split holds out."""

from typing import Any

import numpy as np

from relurates.measures.measure import Measure, TestRows
from relurates.problems.pool import Pool
from relurates.problems.population import CHUNK_ENTRIES
from relurates.problems.problem import Predictor, Sample
from relurates.problems.risk import predicted_classes


def class_count(pool: Pool) -> int:
    """0 for a regression."""
    return 0 if pool.label.dtype.kind == "f" else max(2, int(pool.label.max()) + 1)


def held_out_rows(pool: Pool, weights: np.ndarray | None = None) -> TestRows:
    labels = np.asarray(pool.label[pool.train :], int if class_count(pool) else float)
    clusters = np.arange(len(labels)) if pool.cluster is None else np.asarray(pool.cluster[pool.train :])
    return TestRows(labels, np.ones(len(labels)) if weights is None else weights, clusters)


def in_chunks(predict: Predictor, x: Any) -> np.ndarray:
    """`x` is an array of points, or a frame."""
    rows = max(1, CHUNK_ENTRIES // max(32, x.shape[1]))
    chunks = (x[start : start + rows] for start in range(0, len(x), rows))
    return np.concatenate([predict(np.ascontiguousarray(own) if isinstance(x, np.ndarray) else own) for own in chunks])


def measured(
    test: TestRows,
    measure: Measure,
    outputs: np.ndarray,
    fitted: np.ndarray,
    sample: Sample,
    counted: np.ndarray | None = None,
) -> dict[str, Any]:
    """A cell's columns, from a predictor's `outputs` on the test rows and those that are `fitted` to the sample.

    Errors are also counted plainly: on all test rows, or on those at the positions `counted`.
    """
    size = {"train_rows": len(sample.y) if sample.rows is None else int(np.count_nonzero(sample.rows >= 0))}
    if not sample.classes:
        return size | {"train_loss": float(np.mean((fitted - sample.y) ** 2))} | measure.estimate(test, outputs)

    classes = predicted_classes(outputs).astype(int)
    is_wrong = classes != test.labels
    counted = np.arange(len(classes)) if counted is None else counted
    columns = {
        "train_error": float(np.mean(predicted_classes(fitted) != sample.y)),
        "test_errors": int(is_wrong[counted].sum()),
        "test_size": len(counted),
        "one_class": bool(np.ptp(classes[counted]) == 0 < np.ptp(test.labels)),
    }
    return size | columns | measure.estimate(test, classes) | class_errors(test, is_wrong, sample.classes)


def class_errors(test: TestRows, is_wrong: np.ndarray, classes: int) -> dict[str, Any]:
    """A class without a test row has the error None."""
    masses = np.bincount(test.labels, test.weights, classes)
    wrong_masses = np.bincount(test.labels, test.weights * is_wrong, classes)
    errors = [float(wrong / mass) if mass else None for wrong, mass in zip(wrong_masses, masses, strict=True)]
    return {"balanced_error": float(np.mean([error for error in errors if error is not None])), "class_errors": errors}
