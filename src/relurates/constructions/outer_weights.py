"""The output weights with which given neurons follow a horizon, by ridge regression."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from relurates.constructions.horizons import balanced, weight_constant
from relurates.constructions.survey import Survey
from relurates.networks.dense import Network

PENALTIES = (1e-9, 1e-7, 1e-5, 1e-3)
POINTS_PER_WEIGHT = 8
HELD_OUT = 2048
BLOCK = 1024  # points whose features are held at once


@dataclass(frozen=True)
class Fit:
    """A network of N neurons, with its errors on held-out points."""

    network: Network
    largest_error: float
    rms_error: float

    @property
    def ramp(self) -> float:
        """The least δ that equation 14 allows."""
        dim, width, _ = self.network.widths
        return max(self.largest_error, weight_constant(self.network) * math.sqrt(dim / width))


def narrowest(*fits: Fit) -> Fit:
    return min(fits, key=lambda fit: fit.ramp)


class NormalEquations:
    """Those of least squares, summed over blocks of rows. The last unknown is a constant, which has no penalty."""

    def __init__(self, unknowns: int) -> None:
        self.gram = np.zeros((unknowns, unknowns), order="F")  # its upper triangle
        self.moments = np.zeros(unknowns)

    def add(self, features: np.ndarray, y: np.ndarray) -> None:
        self.gram = linalg.blas.dsyrk(1, features.T, 1, self.gram, overwrite_c=True)
        self.moments += y @ features

    def solve(self, penalty: float) -> np.ndarray:
        matrix = self.gram.copy(order="F")
        np.fill_diagonal(matrix[:-1, :-1], matrix.diagonal()[:-1] + penalty)
        factor = linalg.cho_factor(matrix, overwrite_a=True, check_finite=False)
        return linalg.cho_solve(factor, self.moments, check_finite=False)


class Regression:
    """Fits of one horizon by a plane and some neurons, all on the same points.

    A neuron is a row (a, t) for ρ(a·(x − c) − t), with the box's centre c. The plane is such a row too, without ρ.
    """

    def __init__(self, survey: Survey, width: int, rng: np.random.Generator) -> None:
        self.width = width
        self.centre = survey.centre
        self.half_sides = survey.high - survey.centre
        self.x = survey.points(self.sample_size(width), rng)
        self.y = survey.heights(self.x)
        self.held_x = survey.points(HELD_OUT, rng)
        self.held_y = survey.heights(self.held_x)

    def sample_size(self, neurons: int) -> int:
        return BLOCK + POINTS_PER_WEIGHT * (neurons + len(self.centre))

    def features(self, x: np.ndarray, neurons: np.ndarray) -> np.ndarray:
        affine = np.column_stack([x - self.centre, -np.ones(len(x))])
        hidden = affine @ neurons.T
        return np.hstack([np.maximum(hidden, 0, out=hidden), affine])

    def fit(self, neurons: np.ndarray, reweightings: int = 0) -> Fit:
        """The fit with the penalty that allows the narrowest ramp.

        Each reweighting adds weight to the points that are missed most, which lowers the largest error.
        """
        # Each neuron is turned to vanish at the centre, so that the plane need not cancel it there.
        neurons = neurons * np.where(neurons[:, -1:] < 0, -1, 1)
        size = self.sample_size(len(neurons))
        x, y = self.x[:size], self.y[:size]
        equations = NormalEquations(sum(neurons.shape))
        for rows in np.array_split(np.arange(size), size // BLOCK):
            equations.add(self.features(x[rows], neurons), y[rows])
        held_features = self.features(self.held_x, neurons)

        def fit_with(penalty: float) -> Fit:
            solution = equations.solve(penalty * size)
            errors = held_features @ solution - self.held_y
            return Fit(self.network(neurons, solution), np.abs(errors).max(), np.sqrt(np.mean(errors**2)))

        by_penalty = {penalty: fit_with(penalty) for penalty in PENALTIES}
        chosen = min(PENALTIES, key=lambda penalty: by_penalty[penalty].ramp)
        fits = [by_penalty[chosen]]
        for _ in range(reweightings):
            misses = np.abs(fits[-1].network(x) - y) + 1e-30
            worst = np.argsort(-misses)[: size // 16]
            root_weights = misses[worst] ** 2
            root_weights *= math.sqrt(size / 2) / np.linalg.norm(root_weights)  # together, half as much as all points
            equations.add(root_weights[:, None] * self.features(x[worst], neurons), root_weights * y[worst])
            fits.append(fit_with(chosen))
        return narrowest(*fits)

    def network(self, neurons: np.ndarray, solution: np.ndarray) -> Network:
        """The same function in exactly N neurons. Spare ones are copies of the heaviest, and share their weight."""
        outer, plane = np.split(solution, [len(neurons)])
        # The plane is p = ρ(p) − ρ(−p). Its constant is in those neurons, since an output bias cannot be shared out.
        neurons = np.vstack([neurons, plane, -plane])
        outer = np.append(outer, [1, -1])
        ever_active = np.abs(neurons[:, :-1]) @ self.half_sides > neurons[:, -1]
        used = np.flatnonzero(ever_active & (outer != 0))[: self.width]
        if not used.size:  # the horizon is 0
            return balanced(np.ones((len(self.centre), self.width)), np.zeros(self.width), np.zeros(self.width), 0.0)
        inner, knots, outer = neurons[used, :-1], neurons[used, -1], outer[used]
        biases = -knots - inner @ self.centre
        sizes = np.abs(outer) * np.maximum(np.abs(inner).max(axis=1), np.abs(biases))
        copies = 1 + apportion(self.width - len(used), sizes)
        rows = np.repeat(np.arange(len(used)), copies)
        return balanced(inner[rows].T, biases[rows], (outer / copies)[rows], 0.0)


def apportion(total: int, shares: np.ndarray) -> np.ndarray:
    """Whole numbers that add up to `total`, in proportion to the shares, by the largest remainders."""
    quotas = total * shares / shares.sum()
    counts = quotas.astype(int)
    counts[np.argsort(counts - quotas)[: total - counts.sum()]] += 1
    return counts
