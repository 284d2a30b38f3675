"""Label noise.

A label's certainty is |2η − 1|, where η is the chance of class 1 at its point. It is flipped with the chance
(1 − certainty)/2, and a wrong prediction there adds the certainty to the excess risk.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from relurates.base.settings import Positive
from relurates.problems.classification import ClassificationProblem


class NoisyProblem(ClassificationProblem):
    """A problem with a known boundary, whose labels may be flipped."""

    noise: Annotated[float, Field(ge=0, lt=0.5)] = 0
    """The chance that a label is flipped, wherever its point lies."""
    tsybakov: Positive | None = None
    """The exponent q of [noise that grows toward the boundary](../docs/margin.md#label-noise). Less is noisier."""

    def certainty(self, level: np.ndarray) -> np.ndarray:
        """At points that have the share `level` of the mass nearer to the boundary than they are."""
        fading = level ** (1 / self.tsybakov) if self.tsybakov else np.ones_like(level)
        return (1 - 2 * self.noise) * fading

    @property
    def mean_flip(self) -> float:
        """The Bayes risk. The level is uniform, so the mean of level^(1/q) is q/(q + 1)."""
        fading = self.tsybakov / (self.tsybakov + 1) if self.tsybakov else 1
        return self.noise + (1 - 2 * self.noise) * (1 - fading) / 2


def flipped(label: np.ndarray, certainty: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return label ^ (rng.random(len(label)) < (1 - certainty) / 2)
