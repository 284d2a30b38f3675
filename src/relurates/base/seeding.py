"""Random streams named by what they are for."""

import hashlib

import numpy as np


def generator(*axes: str | float) -> np.random.Generator:
    """Return the stream that belongs to `axes`, such as `("sample", gamma, n, seed)`.

    A stream depends on its name alone, so no result depends on the rest of the grid or on the order of work.
    """
    name = repr([axis if isinstance(axis, str) else float(axis) for axis in axes])
    return np.random.default_rng(int.from_bytes(hashlib.sha256(name.encode()).digest()))
