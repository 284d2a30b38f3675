"""A user's own boundary: a Python file with `signed_distance(x)` and, optionally, `sample(count, dim, rng)`."""

import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from relurates.errors import InputError
from relurates.problems.pool import make_pool
from relurates.seeding import generator
from relurates.settings.problems import Custom

MAX_VALUES = 10**8  # points × dimensions


def dimension(problem: Custom, source: Path) -> int:
    if problem.dim * (problem.train_pool + problem.test_pool) > MAX_VALUES:
        raise InputError(f"dim × (train_pool + test_pool) should be at most {MAX_VALUES:,}. Make the pools smaller.")
    return problem.dim


def uniform_cube(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    return rng.random((count, dim))


def draw_pool(problem: Custom, source: Path, seed: int) -> np.ndarray:
    sys.path.insert(0, str(source.parent))  # as when Python runs the file, so that it can import its neighbours
    functions = attempt(source, runpy.run_path, str(source))
    if "signed_distance" not in functions:
        raise InputError(f"{source} should define signed_distance(x), from points (n, d) to distances (n,)")
    sides, offsets = [], []
    for side, count in (("train", problem.train_pool), ("test", problem.test_pool)):
        rng = generator("custom", side, seed)
        points = attempt(source, functions.get("sample", uniform_cube), count, problem.dim, rng)
        sides.append(checked(points, (count, problem.dim), f"{source}: sample").astype(np.float32))
        # The labels must be those of the rounded points that the network will see.
        offset = attempt(source, functions["signed_distance"], sides[-1].astype(float))
        offsets.append(checked(offset, (count,), f"{source}: signed_distance"))
        if not ((offsets[-1] > 0).any() and (offsets[-1] < 0).any()):
            raise InputError(f"{source}: signed_distance should be positive for one class and negative for the other")
    offset = np.concatenate(offsets)
    return make_pool(np.concatenate(sides), offset > 0, np.abs(offset), problem.train_pool)


def attempt(source: Path, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call the user's code, and report its failure by their line."""
    try:
        return function(*arguments)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(source)]
        where = f"{source}, line {lines[-1]}" if lines else source
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error


def checked(values: Any, shape: tuple[int, ...], name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != shape or array.dtype.kind not in "fiu":
        raise InputError(f"{name} should return numbers of shape {shape}, not {array.dtype} of shape {array.shape}")
    if not np.isfinite(array).all():
        raise InputError(f"{name} returned a value that is not finite, in row {np.argwhere(~np.isfinite(array))[0, 0]}")
    return array
