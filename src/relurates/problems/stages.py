"""What each rule that prepares a seed's data writes."""

from pathlib import Path
from typing import Any

import numpy as np

from relurates.problems.filter import draw_filter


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
