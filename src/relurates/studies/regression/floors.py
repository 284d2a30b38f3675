"""The floor under every estimator's risk on the `bumps` targets, and each estimator's distance from it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from relurates.functions.bayes_risk import bayes_risk_bound
from relurates.problems.target import NoisyTarget, Target, common_test_points
from relurates.studies.learning.tables import Named

SAMPLE = ["problem", "n", "seed"]
# The bound factorises an n × n matrix. Beyond these limits that is too large, or too nearly singular.
MAX_SIZE = 8192
LEAST_NOISE = 1e-4


def floor_tables(cells: Sequence[Any]) -> Named:
    """A row for each sample of a `bumps` target. All estimators share it."""
    problems = {cell.parameters["problem"]: cell.source.problem for cell in cells}
    samples = dict.fromkeys(
        (cell.parameters["problem"], cell.size, cell.seed) for cell in cells if cell.parameters["target"] == "bumps"
    )
    rows = [(name, size, seed, sample_floor(problems[name], size, seed)) for name, size, seed in samples]
    yield "floors.csv", pd.DataFrame(rows, columns=[*SAMPLE, "lower_bound"])


def sample_floor(problem: Target, size: int, seed: int) -> float:
    """For the very points on which this seed's cells are trained and tested. It does not depend on their labels."""
    if size > MAX_SIZE or problem.noise < LEAST_NOISE:
        return math.nan
    sample = NoisyTarget(problem, seed).sample(size)
    return bayes_risk_bound(problem.prior, sample.x, common_test_points(problem), problem.noise)


def with_floors(cells: pd.DataFrame, floors: pd.DataFrame) -> pd.DataFrame:
    """Fill in the `lower_bound` of each cell that has a risk, so that the two are averaged over the same seeds."""
    own = cells[SAMPLE].merge(floors, "left", SAMPLE)["lower_bound"].set_axis(cells.index)
    return cells.assign(lower_bound=own.where(cells["risk"].notna()))


def distances(cells: pd.DataFrame, curve: list[str]) -> pd.DataFrame:
    """For each curve, its mean risk over its floor, as a geometric mean over the sizes; and the floor's own slope."""
    rows = []
    for key, own in cells.dropna(subset="lower_bound").groupby(curve, dropna=False):
        logs = np.log(own.groupby("n")[["risk", "lower_bound"]].mean())
        ratio = np.exp(np.mean(logs["risk"] - logs["lower_bound"]))
        slope = np.polyfit(np.log(logs.index), logs["lower_bound"], 1)[0] if len(logs) > 1 else np.nan
        rows.append((*key, ratio, slope))
    return pd.DataFrame(rows, columns=[*curve, "risk_over_lower_bound", "lower_bound_slope"])
