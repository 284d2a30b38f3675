"""The error of Theorem 2's classifier on the `horizon` problem, against its width."""

import math
from itertools import product

import numpy as np
import pandas as pd

from relurates.constructions.bounds import Hypotheses
from relurates.constructions.classifier import least_constant
from relurates.constructions.horizons import sample_bump
from relurates.problems import horizon
from relurates.rates import rate_table
from relurates.seeding import generator
from relurates.settings.construction import Construction
from relurates.theory import margin_approximation_slope

CURVE = ["claim", "method", "dim", "gamma"]
REACH = horizon.Boundary.reach


def hypotheses(dim: int, margin_exponent: float, barron_constant: float) -> Hypotheses:
    """The `horizon` problem's constants.

    A point within ε of the boundary is within ε·√(1 + Lip²) of it vertically, which gives C₂. A tube has the
    volume 2ε, and holds the most mass where the density is highest: at the far edges for γ ≥ 1, and at the
    boundary otherwise. That gives C₃ and α.
    """
    lipschitz = horizon.AMPLITUDE / (horizon.spread(dim) * math.sqrt(math.e))
    margin = (math.hypot(1, lipschitz) / REACH) ** margin_exponent
    tube = (margin_exponent / REACH, 1.0) if margin_exponent >= 1 else (REACH**-margin_exponent, margin_exponent)
    return Hypotheses(dim, 1, margin_exponent, barron_constant, margin, *tube)


def calibrate(dim: int) -> float:
    """C₁, which the paper leaves open: the least that 8 draws of 1,024 neurons satisfy, apart from the study's."""
    rng = generator("calibrate", dim)
    draws = (sample_bump(dim, 1024, rng) for _ in range(8))
    return max(least_constant(horizon.height, draw, rng.random((4096, dim - 1))) for draw in draws)


def conditional_error(excess: np.ndarray, ramp: float, margin_exponent: float) -> np.ndarray:
    """P(Φ(x) ≠ 1_Ω(x) | x′), where the approximant lies `excess` above the horizon at x′.

    Φ is wrong from the horizon up to the top of the ramp, and from the ramp's foot up to the horizon.
    """

    def mass(height: np.ndarray) -> np.ndarray:
        return np.clip(height / REACH, 0, 1) ** margin_exponent / 2

    return mass(excess + ramp) + mass(-excess)


def cells_table(settings: Construction) -> pd.DataFrame:
    """The ramp alone nearly forces the theorem's slope, so each network is also measured with a sharp step."""
    constants, rows = {dim: calibrate(dim) for dim in settings.dims}, []
    for dim, width, seed in product(settings.dims, settings.widths, range(settings.seeds)):
        approximant = sample_bump(dim, width, generator("approximant", dim, width, seed))
        base = generator("base points", dim, width, seed).random((settings.points, dim - 1))
        excess = approximant(base) - horizon.height(base)
        for gamma, method in product(settings.gammas, ("ramp", "step")):
            known = hypotheses(dim, gamma, constants[dim])
            ramp = known.ramp(width) if method == "ramp" else 0.0
            errors = conditional_error(excess, ramp, gamma)
            rows.append(
                dict(zip(CURVE, ("error_vs_width", method, dim, gamma), strict=True))
                | {"width": width, "seed": seed, "error": errors.mean()}
                | {"error_se": errors.std() / math.sqrt(len(errors)), "horizon_error": np.abs(excess).max()}
                | {"ramp": ramp, "barron_constant": constants[dim], "bound": known.error_bound(width)}
                | {"printed_bound": known.printed_error_bound(width), "theory": margin_approximation_slope(gamma)}
            )
    return pd.DataFrame(rows).sort_values([*CURVE, "width", "seed"])


def rates_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Each cell is an independent draw."""
    return rate_table(cells.drop(columns="seed"), CURVE, "width", "error")
