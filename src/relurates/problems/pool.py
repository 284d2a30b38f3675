"""The points of one seed before the filter, as a record array in a `.npy` file.

Training points come first. Jobs map the file and read only the rows that they use.
"""

import numpy as np


def make_pool(x: np.ndarray | None, label: np.ndarray, distance: np.ndarray | None, train: int) -> np.ndarray:
    """Join the fields of a pool whose first `train` points are for training.

    `distance` is None where Φ0 has to supply it, and `x` where a `GeometricProblem` places the points.
    """
    dim = 0 if x is None else x.shape[1]
    pool = np.zeros(len(label), [("x", "f4", (dim,)), ("distance", "f4"), ("label", label.dtype), ("test", "?")])
    pool["label"] = label
    pool["test"][train:] = True
    pool["distance"] = np.nan if distance is None else distance
    if x is not None:
        pool["x"] = x
    return pool


def training_count(pool: np.ndarray) -> int:
    return int(np.searchsorted(pool["test"], True))
