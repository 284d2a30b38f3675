"""Turn regression cells into results."""

from collections.abc import Iterator, Sequence
from typing import Any

from relurates.checkpoint import Checkpoint
from relurates.studies.regression import experiment
from relurates.studies.regression.grid import RegressionCell
from relurates.sweep.machine import Machine


def fit_cells(
    cells: Sequence[RegressionCell], checkpoints: Sequence[Checkpoint], machine: Machine
) -> Iterator[tuple[RegressionCell, dict[str, Any]]]:
    """A fit writes no checkpoint: one that is interrupted starts afresh."""
    for cell in cells:
        if reason := machine.refusal(**cell.cost.needs):
            yield cell, {"status": "skipped", "reason": reason, "needs": cell.cost.needs}
        else:
            yield cell, experiment.run(cell.parameters, cell.settings)
