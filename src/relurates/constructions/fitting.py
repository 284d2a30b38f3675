"""A shallow network for any horizon, with a small error and small weights (margin paper, equation 14)."""

import numpy as np
from scipy import linalg

from relurates.base.errors import InputError
from relurates.constructions.outer_weights import Regression, apportion, narrowest
from relurates.constructions.survey import Survey
from relurates.networks.dense import Network

MAX_FITTED_WIDTH = 4096
PROGRESS = 0.75  # more knots are worth having if they leave less than this share of the error
RESOLVED = 128  # with fewer knots, an error that does not fall may only mean that they cannot follow a wave yet


def fit_horizon(survey: Survey, width: int, rng: np.random.Generator) -> Network:
    """The fit that allows the narrowest ramp δ, among a plane, splines along a few directions, and scattered neurons.

    The best spline of at most half the neurons is kept beside the scattered ones, which fit what it leaves.
    A neuron is a row (a, t) for ρ(a·(x − c) − t), with the box's centre c, a unit vector a and a knot t.
    """
    if width > MAX_FITTED_WIDTH:
        raise InputError(f"a fitted horizon has at most {MAX_FITTED_WIDTH:,} neurons, not {width:,}")
    frames = survey.frames(rng)  # drawn first, so that they do not depend on the width
    regression = Regression(survey, width, rng)
    budget = max(0, width - 2 - width // 16)  # the rest hold the linear part, and copies of the heaviest neurons
    kept = np.empty((0, len(survey.low) + 1))
    kept_fit = best = regression.fit(kept)
    for frame in frames:
        for count in doublings(max(8, 2 * len(frame)), budget):
            if best.largest_error <= best.ramp / 2:  # the weights decide δ, so a closer fit gains nothing
                return best.network
            neurons = spline_neurons(survey, frame, count)
            fit = regression.fit(neurons)
            best = narrowest(best, fit)
            if fit.rms_error >= PROGRESS * kept_fit.rms_error:
                if count >= RESOLVED:
                    break
            elif count < budget:
                kept, kept_fit = neurons, fit
            elif len(kept) >= RESOLVED and fit.rms_error < kept_fit.rms_error / 3:  # near a spline's full rate of ¼
                return best.network
    scattered = scattered_neurons(survey, budget - len(kept), rng)
    mixed = regression.fit(np.vstack([kept, scattered]), reweightings=2)
    return narrowest(best, mixed).network


def doublings(least: int, most: int) -> list[int]:
    """Counts that double up to `most`, and start at no less than `least` unless `most` does."""
    halvings = max(1, (most // least).bit_length())
    return [most >> halving for halving in reversed(range(halvings))]


def spline_neurons(survey: Survey, frame: np.ndarray, count: int) -> np.ndarray:
    """Evenly spaced knots across the box along each direction of a frame, with more where the horizon bends more."""
    reaches = np.abs(frame) @ (survey.high - survey.low) / 2
    bending = np.linalg.norm(survey.bends @ linalg.pinv(frame), axis=0)
    counts = apportion(count, np.sqrt(bending * reaches))  # a spline's error falls with the square of its knots
    knots = [np.linspace(-reach, reach, number + 2)[1:-1] for reach, number in zip(reaches, counts, strict=True)]
    return np.column_stack([np.repeat(frame, counts, axis=0), np.concatenate(knots)])


def scattered_neurons(survey: Survey, count: int, rng: np.random.Generator) -> np.ndarray:
    """Neurons in random directions in which the horizon bends, each with its kink through a point of the box."""
    directions = survey.directions(count, rng)
    through = survey.points(count, rng)
    return np.column_stack([directions, np.vecdot(directions, through - survey.centre)])
