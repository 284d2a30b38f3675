"""From labelled points to a pool: split, scale and oversample (margin paper, §2.1.1)."""

import math

import numpy as np

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.problems.pool import make_pool

# SMOTE interpolates towards one of five neighbours of the same class.
MIN_CLASS_SIZE = 6


def split_pool(
    x: np.ndarray, label: np.ndarray, seed: int, test_fraction: float, smote_factor: float | None, scale: bool
) -> np.ndarray:
    """A training and a test side. Nothing that is learnt from one side touches the other.

    With `scale`, each feature's range on the training side becomes [0, 1]; test values may fall outside it.
    """
    rng = generator("split", seed)
    held_out = hold_out(label, test_fraction, rng)
    sides = [(x[rows], label[rows]) for rows in (~held_out, held_out)]
    if scale:
        low, span = feature_ranges(sides[0][0])
        for points, _ in sides:
            points -= low
            points /= span
    sides = [(points.astype(np.float32), labels) for points, labels in sides]
    if smote_factor:
        sides = [oversample(points, labels, smote_factor, rng) for points, labels in sides]
    (train_x, train_label), (test_x, test_label) = sides
    return make_pool(np.concatenate([train_x, test_x]), np.concatenate([train_label, test_label]), None, len(train_x))


def pool_scaling(x: np.ndarray, label: np.ndarray, seed: int, test_fraction: float) -> np.ndarray:
    """The factor and the offset (2, d) that take rows of `x` to the points of `split_pool`."""
    held_out = hold_out(label, test_fraction, generator("split", seed))
    low, span = feature_ranges(x[~held_out])
    return np.stack([1 / span, -low / span])


def hold_out(label: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """Mark this `fraction` of each class."""
    held_out = np.zeros(len(label), bool)
    for members in (np.flatnonzero(~label), np.flatnonzero(label)):
        count = round(fraction * len(members))
        if min(count, len(members) - count) < MIN_CLASS_SIZE:
            raise InputError(
                f"too few rows: a class of {len(members)} splits into {len(members) - count} for training and "
                f"{count} for testing, and each side needs {MIN_CLASS_SIZE}"
            )
        held_out[rng.choice(members, count, replace=False)] = True
    return held_out


def feature_ranges(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each feature's least value and span. One that never varies has an infinite span, which scales it to zero."""
    span = np.ptp(x, axis=0)
    return x.min(axis=0), np.where(span > 0, span, np.inf)


def oversample(
    x: np.ndarray, label: np.ndarray, factor: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Grow both classes to `factor` times the larger one. The original points stay in front."""
    from imblearn.over_sampling import SMOTE  # slow to import, and the Snakefile loads this module

    size = math.ceil(factor * np.bincount(label).max())
    smote = SMOTE(sampling_strategy={0: size, 1: size}, random_state=int(rng.integers(2**32)))
    x, grown = smote.fit_resample(x, label.astype(int))
    return x, grown == 1
