"""Boundaries that are known in closed form."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from relurates.problems.pool import make_pool
from relurates.seeding import generator
from relurates.settings.problems import Geometric


@dataclass(frozen=True)
class Geometry(ABC):
    """A boundary along which a point's position is independent of its distance.

    The pool then holds distances alone and positions are drawn on use, so its size does not grow with d.
    """

    dim: int
    reach: ClassVar[float]  # distances are uniform on (0, reach] before the filter
    radius: ClassVar[float]  # the filter's c; 0 keeps every point
    section_labels: ClassVar[tuple[str, str]]

    @abstractmethod
    def place(self, offset: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Random points (n, d) at the signed distances `offset`. The label is 1 where that is positive."""

    @abstractmethod
    def quantile(self, level: np.ndarray, margin_exponent: float) -> np.ndarray:
        """The distance within which the share `level` of the filtered distribution lies."""

    @abstractmethod
    def section(self, x: np.ndarray) -> np.ndarray:
        """Two coordinates (n, 2) in which the boundary is a curve, for figures."""

    def survivor_distance(self, distance: np.ndarray, margin_exponent: float) -> np.ndarray:
        """Where the pool's survivors lie at this γ."""
        return distance

    def draw_pool(self, problem: Geometric, seed: int) -> np.ndarray:
        distances, labels = [], []
        for side, count in (("train", problem.train_pool), ("test", problem.test_pool)):
            distances.append(self.reach * (1 - generator("distance", self.dim, side, seed).random(count)))
            labels.append(np.arange(count) % 2 == 1)
        return make_pool(None, np.concatenate(labels), np.concatenate(distances), problem.train_pool)
