"""How a classifier is tested on one seed's distribution, and the points that the margin filter leaves of a pool."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.seeding import generator
from relurates.curves.margin_exponent import MarginExponent, estimate_margin
from relurates.problems.filter import draw_filter
from relurates.problems.pool import Pool
from relurates.problems.problem import Population, Predictor, Sample, ShortageError
from relurates.problems.risk import Labelled, Weighted, count_errors, predicted_classes, weighted_risk, with_noise

CHUNK_ENTRIES = 2**21
# Drawing a test set can take longer than training, so it is kept if it has at most this many numbers.
KEPT_ENTRIES = 25 * 10**6


class ClassifiedPopulation(Population):
    """A distribution of two classes, with both estimates of a classifier's risk."""

    bayes_risk: float = 0

    @property
    @abstractmethod
    def dim(self) -> int: ...

    @abstractmethod
    def test_set(self, size: int) -> Iterator[Labelled]:
        """The paper's test set in chunks: the same points for every n."""

    @abstractmethod
    def weighted_set(self, size: int) -> Iterator[Weighted]:
        """Points with their labels before any noise. A point's weight includes its label's certainty."""

    @abstractmethod
    def examples(self, count: int, rng: np.random.Generator) -> Labelled:
        """At most so many points, for a figure."""

    @property
    def chunk_rows(self) -> int:
        return max(1, CHUNK_ENTRIES // max(32, self.dim))

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        train_errors, size = count_errors(predict, [(sample.x, sample.y)])
        predicted: set[int] = set()

        def noting_classes(x: np.ndarray) -> np.ndarray:
            classes = predicted_classes(predict(x))
            predicted.update((int(classes.min()), int(classes.max())))
            return classes

        test_errors, test_size = count_errors(noting_classes, self.test_set(size))
        counts = {"train_error": train_errors / size, "test_errors": test_errors, "test_size": test_size}
        estimate = weighted_risk(predict, self.weighted_set(size))
        if self.bayes_risk:
            estimate = with_noise(estimate, self.bayes_risk)
        return counts | {"one_class": len(predicted) == 1} | estimate


class FilteredPopulation(ClassifiedPopulation):
    """The points of a pool that survive γ. At γ = 0 that is all of them."""

    def __init__(self, problem: Any, folder: Path, seed: int, gamma: float) -> None:
        self.problem = problem
        self.folder = folder
        self.seed = seed
        self.gamma = gamma
        self.pool, self.filter = self.load()
        self.first_test = self.pool.train
        survivors = np.flatnonzero(self.filter["survives_to"] >= gamma)
        self.train, self.test = np.split(survivors, [np.searchsorted(survivors, self.first_test)])
        self.test_size = min(problem.test_size or len(self.test), len(self.test))

    def load(self) -> tuple[Pool, np.ndarray]:
        """The pool and its filter's records. Where no distance is known, every point survives."""
        pool = self.problem.load_pool(self.folder, self.seed)
        if "filter" in self.problem.stages:
            return pool, self.problem.load_filter(self.folder, self.seed)
        return pool, draw_filter(np.zeros(len(pool)), 0, self.seed)

    @property
    def dim(self) -> int:
        return self.pool.points(slice(0, 1)).shape[1]

    @cached_property
    def measured(self) -> MarginExponent:
        """The margin exponent of the test side, which Φ0 has not been fitted to."""
        return estimate_margin(self.distance(self.test))

    @property
    def margin_exponent(self) -> float | None:  # type: ignore[override]
        """γ, or the measured exponent if there is no filter. None if that cannot be measured."""
        exponent = self.gamma or self.measured.exponent
        return None if math.isnan(exponent) else exponent

    def distance(self, rows: np.ndarray) -> np.ndarray:
        return self.filter["distance"][rows].astype(float)

    def points(self, rows: np.ndarray, rng: np.random.Generator) -> Labelled:
        return self.pool.points(rows), self.pool.label[rows]

    def check_size(self, size: int) -> None:
        if size > len(self.train):
            fate = "survive the filter" if self.gamma else "exist"
            raise ShortageError(f"only {len(self.train)} training points {fate}")
        if not len(self.test):
            raise ShortageError("no test point survives the filter")

    def sample(self, size: int) -> Sample:
        """`size` survivors, drawn afresh for each size."""
        axes = (self.gamma, size, self.seed)
        rng = generator("sample", *axes)
        x, label = self.points(rng.choice(self.train, size, replace=False), rng)
        return Sample(x, label, self.seed, axes, margin_exponent=self.margin_exponent)

    def examples(self, count: int, rng: np.random.Generator) -> Labelled:
        return self.points(rng.choice(self.test, min(count, len(self.test)), replace=False), rng)

    def test_set(self, size: int) -> Iterator[Labelled]:
        if self.test_size * self.dim > KEPT_ENTRIES:
            return self.draw_test_set()
        return iter(self.kept_test_set)

    @cached_property
    def kept_test_set(self) -> list[Labelled]:
        return list(self.draw_test_set())

    def counted_rows(self, rng: np.random.Generator) -> np.ndarray:
        if self.test_size < len(self.test):
            return np.sort(rng.choice(self.test, self.test_size, replace=False))
        return self.test

    def draw_test_set(self) -> Iterator[Labelled]:
        rng = generator("test", self.gamma, self.seed)
        rows = self.counted_rows(rng)
        for start in range(0, len(rows), self.chunk_rows):
            yield self.points(rows[start : start + self.chunk_rows], rng)

    def weighted_set(self, size: int) -> Iterator[Weighted]:
        """All test points before the filter, each weighted by its chance of surviving it."""
        for start in range(self.first_test, len(self.pool), self.chunk_rows):
            rows = slice(start, start + self.chunk_rows)
            yield self.pool.points(rows), self.pool.label[rows], self.weights(rows)

    def weights(self, rows: slice) -> np.ndarray:
        return self.survival(rows)

    def survival(self, rows: np.ndarray | slice) -> np.ndarray:
        """Each point's chance of surviving the filter."""
        return self.filter["closeness"][rows].astype(float) ** self.gamma
