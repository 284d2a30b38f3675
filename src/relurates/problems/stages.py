"""What each rule that prepares a seed's data computes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from relurates.problems.data_file import DataFile
from relurates.problems.filter import draw_filter

STAGE_FILES = {"pool": "pool.npy", "proxy": "proxy.npz", "filter": "filter.npy"}


def compute_stage(stage: str, problem: Any, files: Sequence[DataFile], folder: Path, seed: int) -> Any:
    """The array, or the named arrays, of one stage. `folder` holds the earlier stages."""
    if stage == "pool":
        return problem.draw_pool(files, seed)
    pool = np.load(folder / "pool.npy", mmap_mode="r")
    if stage == "proxy":
        return problem.train_proxy(pool, seed)
    distance, radius = problem.filter_distances(pool, folder)
    return draw_filter(distance, radius, seed)
