"""How closely an approximant follows its horizon on new points, and why it falls short if it does."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from relurates.constructions.horizons import weight_constant
from relurates.constructions.survey import Survey, least_squares_plane
from relurates.networks.dense import Network

POINTS = 4096
SEGMENTS = 128
HALVINGS = 16


class Segments(NamedTuple):
    ends: np.ndarray  # (2, n, D)
    heights: np.ndarray  # (2, n): the horizon's, at those ends

    @property
    def rises(self) -> np.ndarray:
        return np.abs(self.heights[1] - self.heights[0])


def bisections(survey: Survey, rng: np.random.Generator) -> Iterator[Segments]:
    """Random segments, halved again and again. Each keeps its steeper half, and so closes in on any jump."""
    ends = np.array([survey.points(SEGMENTS, rng) for _ in range(2)])
    heights = np.array([survey.heights(end) for end in ends])
    each = np.arange(SEGMENTS)
    while True:
        middles = ends.mean(axis=0)
        middle_heights = survey.heights(middles)
        flatter = np.abs(heights - middle_heights).argmin(axis=0)
        ends[flatter, each] = middles
        heights[flatter, each] = middle_heights
        yield Segments(ends.copy(), heights.copy())


class FitCheck:
    """An approximant beside its horizon, on points that had no part in fitting or choosing it."""

    def __init__(self, survey: Survey, approximant: Network, rng: np.random.Generator) -> None:
        self.survey = survey
        self.dim, self.width, _ = approximant.widths
        self.segments = list(islice(bisections(survey, rng), HALVINGS))
        self.x = np.vstack([survey.points(POINTS, rng), *self.segments[-1].ends])
        self.y = survey.heights(self.x)
        self.error = float(np.abs(approximant(self.x) - self.y).max())
        self.error_constant = self.error * math.sqrt(self.width / self.dim)
        self.weight_constant = weight_constant(approximant)

    @property
    def least_constant(self) -> float:
        """The least C₁ that satisfies equation 14."""
        return max(self.error_constant, self.weight_constant)

    def against_plane(self) -> str | None:
        """A complaint if the error decides δ, and is more than half that of the least-squares plane."""
        if self.error_constant <= self.weight_constant:
            return None
        _, residuals = least_squares_plane(self.x, self.y)
        plane_error = np.abs(residuals).max()
        if self.error <= plane_error / 2:
            return None
        return (
            f"the horizon could not be fitted well with N = {self.width:,} neurons. "
            f"The fit misses it by up to {self.error:.3g}, and a plane by up to {plane_error:.3g}. {self.cause()}"
        )

    def against_constant(self, barron_constant: float) -> str | None:
        """A complaint if equation 14 fails for this C₁."""
        if self.least_constant <= barron_constant * (1 + 1e-9):
            return None
        if self.error_constant > barron_constant:
            ramp = barron_constant * math.sqrt(self.dim / self.width)
            fault = f"misses the horizon by up to {self.error:.3g}, which is more than δ = {ramp:.3g}"
        else:
            weight = 7 * math.sqrt(self.weight_constant)
            fault = f"has a weight of {weight:.3g}, which is more than 7√C₁ = {7 * math.sqrt(barron_constant):.3g}"
        return (
            f"Theorem 2's bounds do not hold for `barron_constant={barron_constant:.3g}`. The approximant {fault}. "
            f"It needs C₁ ≥ {self.least_constant:.3g}. Leave `barron_constant` unset to get the least that holds."
        )

    def cause(self) -> str:
        longer, shorter = self.segments[5], self.segments[9]
        rise = shorter.rises.max()
        # Four halvings leave a sixteenth of a smooth rise, and all of a jump.
        if rise > max(longer.rises.max() / 4, self.error / 8):
            distance = math.dist(*shorter.ends[:, shorter.rises.argmax()])
            return (
                f"Its height changes by {rise:.3g} between points {distance:.2g} apart, so it jumps or is very rough. "
                "If it jumps, split the box there."
            )
        rank = len(self.survey.subspace)
        directions = "one direction" if rank == 1 else f"{rank} directions"
        return (
            f"It bends too much for so few neurons, in {directions}. Raise `width`, or give the piece an `approximant`."
        )
