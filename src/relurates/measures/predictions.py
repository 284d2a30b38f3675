"""What a fit predicts for its test rows. It is kept beside the cell, so that another measure needs no other fit."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from relurates.measures.measure import Measure, TestRows, UndefinedError

# The columns of a cell that its measure decides.
MEASURED = ("risk", "risk_se", "risk_step", "risk_limit", "test_clusters", "score")
# Of a larger test set, a random part is kept.
MOST_VALUES = 2**21


@dataclass(frozen=True)
class Predictions:
    rows: np.ndarray  # of the table
    labels: np.ndarray
    clusters: np.ndarray
    outputs: dict[str, np.ndarray]  # by the names in `Output`

    def save(self, path: Path) -> None:
        arrays = {"rows": self.rows, "labels": self.labels, "clusters": self.clusters} | self.outputs
        stored: dict[str, Any] = {name: smallest(array) for name, array in arrays.items()}
        np.savez(path, **stored)

    @classmethod
    def load(cls, path: str) -> Self:
        with np.load(path) as archive:
            arrays = {name: array.astype(int) if array.dtype.kind == "u" else array for name, array in archive.items()}
        return cls(arrays.pop("rows"), arrays.pop("labels"), arrays.pop("clusters"), arrays)

    def estimate(self, measure: Measure) -> dict[str, Any]:
        """The measure's columns, or else a `status` and a `reason`."""
        test = TestRows(self.labels, np.ones(len(self.labels)), np.unique(self.clusters, return_inverse=True)[1])
        outputs = self.outputs
        if "probabilities" in outputs:
            outputs = outputs | {"scores": as_scores(outputs["probabilities"])}
        if measure.needs not in outputs:
            reason = f"the {measure.scale.name} needs {measure.needs}, and this learner gives none"
            return {"status": "skipped", "reason": reason}
        try:
            return measure.estimate(test, outputs[measure.needs])
        except UndefinedError as error:
            return {"status": "skipped", "reason": str(error)}


def smallest(array: np.ndarray) -> np.ndarray:
    """Whole numbers, which are never negative here, in as few bytes as hold them."""
    return array if array.dtype.kind == "f" else array.astype(np.min_scalar_type(int(array.max())))


def as_scores(probabilities: np.ndarray) -> np.ndarray:
    """Two probabilities are ranked by their odds, since the larger one may have been rounded to 1."""
    if probabilities.shape[1] > 2:
        return probabilities
    logs = np.log(probabilities.astype(float).clip(min=np.finfo(float).tiny))
    return logs - logs[:, ::-1]
