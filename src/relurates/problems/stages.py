"""What each rule that prepares a seed's data writes."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from relurates.problems.filter import draw_filter


class Stage(NamedTuple):
    description: str  # of its rule
    activity: str  # of a job, before the problem's name


STAGES = {
    "pool": Stage("Draw the points, or load, split and oversample them.", "Drawing the points of"),
    "proxy": Stage("Train Φ0, whose output stands in for the distance to an unknown boundary.", "Training Φ0 for"),
    "filter": Stage("Decide up to which γ each point survives.", "Filtering"),
}


def write_stage(stage: str, problem: Any, data: Any, folder: Path, seed: int, path: Path) -> None:
    """`data` is the problem's files, or a user's table as it was loaded. `folder` holds the earlier stages."""
    if stage == "pool":
        problem.draw_pool(data, seed).save(path)
        return
    pool = problem.load_pool(folder, seed)
    if stage == "proxy":
        np.savez(path, **problem.train_proxy(pool, seed))
    else:
        distance, radius = problem.filter_distances(pool, folder)
        np.save(path, draw_filter(distance, radius, seed))
