"""SMOTE, by imbalanced-learn, which is slow to import."""

import math
from typing import Any, Self

import numpy as np
from imblearn.over_sampling import SMOTE
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.neighbors import NearestNeighbors

from relurates.problems.split import MIN_CLASS_SIZE


def oversample(
    x: Any, label: np.ndarray, factor: float, rng: np.random.Generator, **options: Any
) -> tuple[Any, np.ndarray]:
    """Grow every class of several points to `factor` times the largest one. The original points stay in front."""
    counts = np.bincount(label)
    sizes = dict.fromkeys(np.flatnonzero(counts > 1).tolist(), math.ceil(factor * counts.max()))
    smote = SMOTE(sampling_strategy=sizes, random_state=int(rng.integers(2**32)), **options)
    x, grown = smote.fit_resample(x, label.astype(int))
    return x, grown.astype(label.dtype)


def oversample_small(
    x: np.ndarray, label: np.ndarray, factor: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The same for a sample whose classes may have fewer points than SMOTE's usual number of neighbours."""
    counts = np.bincount(label)
    if np.count_nonzero(counts) < 2 or counts.max() < 2:
        return x, label
    neighbours = min(MIN_CLASS_SIZE, int(counts[counts > 1].min())) - 1
    return oversample(x, label, factor, rng, k_neighbors=neighbours)


def oversampled_pairs(
    x: np.ndarray, label: np.ndarray, factor: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The same points, each as two rows of x and the share of the way from the first to the second; and the labels.

    SMOTE is given a unit vector in place of each point, so what it makes are the weights of the pair.
    """
    unit_vectors = sparse.identity(len(x), format="csr")
    weights, grown = oversample(unit_vectors, label, factor, rng, k_neighbors=NeighboursAmong(x))
    starts = weights.indptr[:-1]
    ends = weights.indptr[1:] - 1
    return weights.indices[starts], weights.indices[ends], weights.data[ends], grown


class NeighboursAmong(BaseEstimator):
    """For unit vectors, the neighbours of the `points` that they stand for."""

    def __init__(self, points: np.ndarray) -> None:
        self.points = points

    def fit(self, unit_vectors: Any) -> Self:
        self.search_ = NearestNeighbors(n_neighbors=MIN_CLASS_SIZE).fit(self.points[unit_vectors.indices])
        return self

    def kneighbors(self, unit_vectors: Any, **options: Any) -> Any:
        return self.search_.kneighbors(self.points[unit_vectors.indices], **options)

    def kneighbors_graph(self, unit_vectors: Any, **options: Any) -> Any:
        return self.search_.kneighbors_graph(self.points[unit_vectors.indices], **options)
