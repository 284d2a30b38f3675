"""Write a seed's pool and its filter."""

from pathlib import Path

import numpy as np

from relurates.files import atomic
from relurates.problems import kind_of
from relurates.problems.filter import PROXY_RADIUS, draw_filter
from relurates.problems.pool import training_count
from relurates.problems.population import geometry_of
from relurates.settings.problems import AnyProblem, Custom


def write_pool(problem: AnyProblem, source: Path | None, seed: int, path: Path) -> None:
    with atomic(path) as scratch:
        np.save(scratch, kind_of(problem).draw_pool(problem, source, seed))


def write_filter(problem: AnyProblem, folder: Path, seed: int) -> None:
    pool = np.load(folder / "pool.npy", mmap_mode="r")
    distance = pool["distance"].astype(float)
    if geometry := geometry_of(problem):
        radius = geometry.radius
    elif isinstance(problem, Custom):
        radius = problem.radius or float(np.median(distance[: training_count(pool)]))
    else:
        radius, distance = PROXY_RADIUS, np.load(folder / "proxy.npz")["distance"]
    with atomic(folder / "filter.npy") as scratch:
        np.save(scratch, draw_filter(distance, radius, seed))
