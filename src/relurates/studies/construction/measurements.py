"""The error of Theorem 2's classifier on the `horizon` problem, against its width."""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from relurates.base.seeding import generator
from relurates.constructions.bounds import Hypotheses
from relurates.constructions.classifier import least_constant
from relurates.constructions.horizons import sample_bump
from relurates.functions import bump
from relurates.problems.kinds.horizon import Horizon
from relurates.studies.construction.claims import METHODS, curve_of

REACH = Horizon.reach


def hypotheses(dim: int, margin_exponent: float, barron_constant: float) -> Hypotheses:
    """The `horizon` problem's constants.

    A point within ε of the boundary is within ε·√(1 + Lip²) of it vertically, which gives C₂. A tube has the
    volume 2ε, and holds the most mass where the density is highest: at the far edges for γ ≥ 1, and at the
    boundary otherwise. That gives C₃ and α.
    """
    lipschitz = bump.AMPLITUDE / (bump.spread(dim) * math.sqrt(math.e))
    margin = (math.hypot(1, lipschitz) / REACH) ** margin_exponent
    tube = (margin_exponent / REACH, 1.0) if margin_exponent >= 1 else (REACH**-margin_exponent, margin_exponent)
    return Hypotheses(dim, 1, margin_exponent, barron_constant, margin, *tube)


@cache
def calibrate(dim: int) -> float:
    """C₁, which the paper leaves open: the least that 8 draws of 1,024 neurons satisfy, apart from the study's."""
    rng = generator("calibrate", dim)
    draws = (sample_bump(dim, 1024, rng) for _ in range(8))
    return max(least_constant(bump.height, draw, rng.random((4096, dim - 1))) for draw in draws)


def conditional_error(excess: np.ndarray, ramp: float, margin_exponent: float) -> np.ndarray:
    """P(Φ(x) ≠ 1_Ω(x) | x′), where the approximant lies `excess` above the horizon at x′.

    Φ is wrong from the horizon up to the top of the ramp, and from the ramp's foot up to the horizon.
    """

    def mass(height: np.ndarray) -> np.ndarray:
        return np.clip(height / REACH, 0, 1) ** margin_exponent / 2

    return mass(excess + ramp) + mass(-excess)


def measure(
    dim: int, seed: int, widths: Sequence[int], gammas: Sequence[float], points: int
) -> Iterator[dict[str, Any]]:
    """The ramp alone nearly forces the theorem's slope, so each network is also measured with a sharp step."""
    barron_constant = calibrate(dim)
    for width in widths:
        approximant = sample_bump(dim, width, generator("approximant", dim, width, seed))
        base = generator("base points", dim, width, seed).random((points, dim - 1))
        excess = approximant(base) - bump.height(base)
        for gamma, method in product(gammas, METHODS):
            known = hypotheses(dim, gamma, barron_constant)
            ramp = known.ramp(width) if method == "ramp" else 0.0
            errors = conditional_error(excess, ramp, gamma)
            yield curve_of(method, gamma) | {
                "width": width,
                "error": errors.mean(),
                "error_se": errors.std() / math.sqrt(len(errors)),
                "horizon_error": np.abs(excess).max(),
                "ramp": ramp,
                "barron_constant": barron_constant,
                "bound": known.error_bound(width),
                "printed_bound": known.printed_error_bound(width),
            }
