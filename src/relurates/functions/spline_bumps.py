"""A prior on a Hölder ball: sums of B-spline bumps at many scales, with independent and bounded coefficients."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from relurates.functions.targets import Function

# Each coefficient has the density ∝ (1 − θ²)^(SHAPE − 1) on [−1, 1]: bounded, and yet nearly Gaussian.
SHAPE = 6
VARIANCE = 1 / (2 * SHAPE + 1)
FISHER_INFORMATION = (SHAPE - 1) * (2 * SHAPE - 1) / (SHAPE - 2)
# The coarsest grid's spacing, and the function's root mean square. With noise of the same size, these give the Bayes
# risk its asymptotic slope from about a hundred points on.
SPACING = 0.5
SPREAD = 0.1
# Each level's grid is moved on by this share of its spacing, so that no point is a knot of them all.
SHIFT = (math.sqrt(5) - 1) / 2
BLOCK = 1024


class Level(NamedTuple):
    """The bumps of one scale that cover each of n points."""

    names: np.ndarray  # (n, m): a number for each bump, which tells it from all others
    heights: np.ndarray  # (n, m): its value at the point, for a coefficient of 1


@dataclass(frozen=True)
class SplineBumps:
    """h(x) = Σ_j A·2^(−jα) Σ_k θ_jk B(x/s_j − k − shift_j), on grids of spacing s_j = `SPACING`·2^(−j).

    B is the product of one B-spline for each axis, of the least degree above the `smoothness` α.
    """

    dim: int
    smoothness: float
    levels: int = 16

    @property
    def degree(self) -> int:
        return math.floor(self.smoothness) + 1

    @property
    def overlap(self) -> int:
        """How many bumps of one level cover a point."""
        return (self.degree + 1) ** self.dim

    @property
    def amplitudes(self) -> np.ndarray:
        """A·2^(−jα), where A gives h the root mean square `SPREAD`."""
        decay = 2.0 ** (-self.smoothness * np.arange(self.levels))
        # A B-spline's squared norm is the central value of the one of degree 2p + 1.
        squared_norm = spline_values(np.zeros(1), 2 * self.degree + 1).max()
        return SPREAD * decay / math.sqrt(VARIANCE * squared_norm**self.dim * (decay @ decay))

    def covering(self, x: np.ndarray) -> Iterator[Level]:
        """For points (n, d), each level's m = `overlap` bumps."""
        for level, amplitude in enumerate(self.amplitudes):
            cells, offsets = np.divmod(x * 2**level / SPACING - level * SHIFT, 1)
            names = np.full((len(x), 1), level, np.uint64)
            heights = np.full((len(x), 1), amplitude)
            for cell, offset in zip(cells.T, offsets.T, strict=True):
                knots = cell.astype(np.int64)[:, None] - np.arange(self.degree + 1)
                names = (scrambled(names)[:, :, None] + knots.view(np.uint64)[:, None]).reshape(len(x), -1)
                heights = (heights[:, :, None] * spline_values(offset, self.degree)[:, None]).reshape(len(x), -1)
            yield Level(names, heights)

    def draw(self, rng: np.random.Generator) -> Function:
        return partial(self.values, key=rng.integers(2**64, dtype=np.uint64))

    def values(self, x: np.ndarray, key: np.uint64) -> np.ndarray:
        """At points (n, d), the function whose coefficients follow from this `key`."""
        total = np.zeros(len(x))
        for start in range(0, len(x), BLOCK):
            rows = slice(start, start + BLOCK)
            for names, heights in self.covering(x[rows]):
                total[rows] += (coefficients(names, key) * heights).sum(axis=1)
        return total


def spline_values(offset: np.ndarray, degree: int) -> np.ndarray:
    """B(offset + i) for i = 0, …, degree, where B is the B-spline on [0, degree + 1]. Offsets (n,) are in [0, 1)."""
    values = np.ones((len(offset), 1))
    for order in range(1, degree + 1):
        t = offset[:, None] + np.arange(order + 1)
        padded = np.pad(values, ((0, 0), (1, 1)))
        values = (t * padded[:, 1:] + (order + 1 - t) * padded[:, :-1]) / order
    return values


def coefficients(names: np.ndarray, key: np.uint64) -> np.ndarray:
    """The θ of these bumps. There are far too many to store, so each is worked out from a hash of its name."""
    bits = scrambled(scrambled(names) ^ key)
    first = (bits >> np.uint64(32)) / 2**32
    second = (bits & np.uint64(2**32 - 1)) / 2**32
    # One coordinate of a point of the unit disc with the density ∝ (1 − r²)^(SHAPE − 3/2).
    radius = np.sqrt(1 - first ** (2 / (2 * SHAPE - 1)))
    return radius * np.cos(2 * np.pi * second)


def scrambled(bits: np.ndarray) -> np.ndarray:
    """The hash of 64 bits by which SplitMix64 turns a counter into random numbers."""
    bits = bits * np.uint64(0x9E3779B97F4A7C15) + np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))
