"""Theorem 2 of the margin paper: a classifier with three hidden layers for a boundary made of horizons."""

import math
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.constructions.fit_check import FitCheck
from relurates.constructions.fitting import fit_horizon
from relurates.constructions.horizons import sphere_horizon, weight_constant
from relurates.constructions.survey import Survey
from relurates.functions.targets import Function, evaluate
from relurates.networks.dense import Network

MAX_WEIGHTS = 10**8  # entries of the dense matrices, zeros included


@dataclass(frozen=True)
class Piece:
    """One box of a cover of the unit cube, in which the boundary is the graph of a function.

    Args:
        low: The box's least corner.
        high: Its greatest corner.
        horizon: Maps the first d − 1 coordinates (n, d − 1) to a height (n,) for the last.
        order: A permutation of the axes, which is applied to x first.
        above: Whether class 1 lies above the horizon.
        approximant: A shallow network of N neurons for the horizon, if you have one. Otherwise one is fitted.
    """

    low: ArrayLike
    high: ArrayLike
    horizon: Function
    order: Sequence[int] | None = None
    above: bool = True
    approximant: Network | None = None

    @property
    def box(self) -> np.ndarray:
        return np.array([self.low, self.high], float)

    @property
    def axes(self) -> list[int]:
        return list(range(self.box.shape[1]) if self.order is None else self.order)


@dataclass(frozen=True)
class Classifier:
    """The network Φ, with the constants that it was built for."""

    network: Network
    barron_constant: float  # C₁
    ramp: float  # δ = C₁·√((d−1)/N), over which Φ rises at a horizon
    face_ramp: float  # δ̂ = δ^(γ/α), over which it rises at a box's inner faces
    horizon_errors: tuple[float, ...]  # each piece's largest |approximant − horizon| on new points


def sphere_cover(dim: int) -> list[Piece]:
    """A cover for the class ‖x‖ > ½, for `build_classifier`.

    Args:
        dim: The dimension d.

    Returns:
        d boxes. Box i holds the points whose first coordinate of at least 1/(2√d) is the i-th.
    """
    tau = 1 / (2 * math.sqrt(dim))
    axes = np.arange(dim)
    return [
        Piece(
            low=np.where((axes == axis) & (axis < dim - 1), tau, 0),
            high=np.where(axes < axis, tau, 1),
            horizon=sphere_horizon,
            order=[*np.delete(axes, axis), axis],
        )
        for axis in range(dim)
    ]


def build_classifier(
    cover: Sequence[Piece],
    width: int,
    margin_exponent: float,
    tube_exponent: float = 1.0,
    barron_constant: float | None = None,
    seed: int = 0,
) -> Classifier:
    """Build the classifier of the margin paper's Theorem 2.

    It warns if a fitted horizon has more than half the error of a plane, or if an approximant does not satisfy
    equation 14 for your `barron_constant`.

    Args:
        cover: M boxes with disjoint interiors.
        width: The neurons N for each horizon.
        margin_exponent: The data's γ.
        tube_exponent: The α for which the mass within ε of a graph is at most C₃·ε^α.
        barron_constant: C₁. Unset, the least for which the approximants' weights and their errors on fresh points
            satisfy equation 14.
        seed: Chooses the random neurons and those points.

    Returns:
        The `network` Φ: [0, 1]^d → [0, 1] in float64, of widths (d, MN + d, M(2d + 1), M, 1), with the constants that
        it was built for, and each piece's `horizon_errors`.
    """
    dim = check(cover, width, margin_exponent, tube_exponent)
    rng = generator("classifier", seed)
    approximants = []
    checks = []
    for piece in cover:
        low, high = piece.box[:, piece.axes[:-1]]
        survey = Survey.take(piece.horizon, low, high, rng)
        approximant = piece.approximant or fit_horizon(survey, width, rng)
        approximants.append(approximant)
        checks.append(FitCheck(survey, approximant, rng))
    if barron_constant is None:
        barron_constant = max(fit_check.least_constant for fit_check in checks)
    if not 0 < barron_constant < math.inf:
        raise InputError(f"Theorem 2 needs a Barron constant above 0, not {barron_constant}")
    for complaint in complaints(cover, checks, barron_constant):
        warnings.warn(complaint, stacklevel=2)
    ramp = barron_constant * math.sqrt((dim - 1) / width)
    face_ramp = min(1.0, ramp) ** (margin_exponent / tube_exponent)
    network = assemble(cover, approximants, ramp, face_ramp)
    return Classifier(network, barron_constant, ramp, face_ramp, tuple(fit_check.error for fit_check in checks))


def complaints(cover: Sequence[Piece], checks: Sequence[FitCheck], barron_constant: float) -> Iterator[str]:
    """One for each kind of fault, about the piece that needs the largest C₁."""
    worst_first = sorted(range(len(cover)), key=lambda index: -checks[index].least_constant)
    poor_fits = {index: checks[index].against_plane() for index in worst_first if not cover[index].approximant}
    broken_bounds = {index: checks[index].against_constant(barron_constant) for index in worst_first}
    for faults in (poor_fits, broken_bounds):
        if at_fault := [index for index, fault in faults.items() if fault]:
            worst, *others = at_fault
            also = f" Other pieces with this fault: {', '.join(map(str, sorted(others)))}." if others else ""
            yield f"piece {worst}: {faults[worst]}{also}"


def least_constant(horizon: Function, approximant: Network, points: np.ndarray) -> float:
    """The least C₁ with errors ≤ C₁·√((d−1)/N) at the `points` and weights ≤ 7√C₁."""
    dim, width, _ = approximant.widths
    error = np.abs(approximant(points) - evaluate(horizon, points, "the horizon")).max()
    return float(max(error * math.sqrt(width / dim), weight_constant(approximant)))


def assemble(cover: Sequence[Piece], approximants: Sequence[Network], ramp: float, face_ramp: float) -> Network:
    """Sum, over the boxes, ρ(1 − ρ(δ − z)/δ − Σ_j [ρ(a_j + δ̂ − x_j) + ρ(x_j − b_j + δ̂)]/δ̂).

    z is the height over the approximate horizon, on the side of class 1. The proof's trapezoids give the same
    function in a box, but as a difference of large terms that round-off keeps from being exactly 1.
    """
    base, width, _ = approximants[0].widths
    count = len(cover)
    dim = base + 1
    block = 2 * dim + 1  # a box's units in the second layer: one for its horizon, and one for each face
    widths = (dim, count * width + dim, count * block, count, 1)
    weights = [np.zeros(shape) for shape in pairwise(widths)]
    biases = [np.zeros(size) for size in widths[1:]]
    copies = count * width + np.arange(dim)  # ρ(x_j) = x_j on the cube
    weights[0][np.arange(dim), copies] = 1
    weights[3][:] = 1
    biases[2][:] = 1
    for index, (piece, approximant) in enumerate(zip(cover, approximants, strict=True)):
        neurons = slice(index * width, (index + 1) * width)
        unit = index * block
        weights[0][piece.axes[:-1], neurons] = approximant.weights[0]
        biases[0][neurons] = approximant.biases[0]
        sign = 1 if piece.above else -1
        weights[1][neurons, unit] = sign * approximant.weights[1][:, 0]
        weights[1][copies[piece.axes[-1]], unit] = -sign
        biases[1][unit] = ramp + sign * approximant.biases[1][0]
        weights[2][unit, index] = -1 / ramp
        for axis, side in np.ndindex(dim, 2):
            unit += 1
            face = piece.box[side, axis]
            inward = 1 - 2 * side
            if face != side:  # nothing lies beyond the cube's own faces, so they need no ramp
                rise = max(face_ramp, 2 * np.spacing(face))  # a narrower ramp would round to none
                foot = face + inward * rise
                weights[1][copies[axis], unit] = -inward
                biases[1][unit] = inward * foot
                weights[2][unit, index] = -1 / abs(foot - face)
    return Network(weights, biases)


def check(cover: Sequence[Piece], width: int, margin_exponent: float, tube_exponent: float) -> int:
    """Refuse what the theorem does not cover, and return d."""
    if not (cover and width >= 1 and margin_exponent > 0 and 0 < tube_exponent <= 1):
        raise InputError("Theorem 2 needs at least one box, N ≥ 1, γ > 0 and a tube exponent α in (0, 1]")
    dim = np.size(cover[0].low)
    if dim < 2:
        raise InputError("Theorem 2 needs d ≥ 2")
    for index, piece in enumerate(cover):
        if not np.shape(piece.low) == np.shape(piece.high) == (dim,) or sorted(piece.axes) != list(range(dim)):
            raise InputError(f"piece {index}: `low` and `high` need {dim} entries, and `order` each axis once")
        low, high = piece.box
        if not ((low >= 0) & (low < high) & (high <= 1)).all():
            raise InputError(f"piece {index}: a box needs 0 ≤ low < high ≤ 1 on every axis")
        if piece.approximant and piece.approximant.widths != (dim - 1, width, 1):
            raise InputError(f"piece {index}: the approximant should have the widths {(dim - 1, width, 1)}")
    entries = (len(cover) * width + dim) * (len(cover) * (2 * dim + 1) + dim)
    if entries > MAX_WEIGHTS:
        raise InputError(f"the network would have {entries:,} weights, above the limit of {MAX_WEIGHTS:,}")
    for (i, one), (j, other) in combinations(enumerate(piece.box for piece in cover), 2):
        if (np.maximum(one[0], other[0]) < np.minimum(one[1], other[1])).all():
            raise InputError(f"the boxes of pieces {i} and {j} overlap; Theorem 2 needs disjoint interiors")
    return dim
