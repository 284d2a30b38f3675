"""What a horizon's derivatives tell about it: the directions in which it bends, and where to look for errors."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from scipy import linalg

from relurates.functions.targets import Function, evaluate

STEP = 2**-12  # of a finite difference, as a share of the box's side. It is wide enough for a horizon in float32
MAX_GRADIENTS = 256
MAX_RIDGES = 32  # each costs eight more gradients
FAINT = 2e-3  # a direction in which the gradient varies by less than this share of the most does not count


@dataclass(frozen=True)
class Survey:
    """A horizon b over the box [low, high] of D = d − 1 dimensions. It is never asked about a point outside the box."""

    horizon: Function
    low: np.ndarray
    high: np.ndarray
    landmarks: np.ndarray  # (k, D): points of the unit cube, most of them where b is far from a plane
    bends: np.ndarray  # (m, D): the gradients at random points, less their mean

    @classmethod
    def take(cls, horizon: Function, low: np.ndarray, high: np.ndarray, rng: np.random.Generator) -> Self:
        cube = cube_points(2048, len(low), rng)
        x = into_box(cube, low, high)
        slope, residuals = least_squares_plane(x, heights(horizon, x))
        squares = residuals**2 + 1e-300
        landmarks = rng.choice(cube, 512, p=squares / squares.sum())
        count = min(128 + len(low), MAX_GRADIENTS)
        probes = np.vstack([cube[: count // 2], near(landmarks, count // 2, rng)])
        slopes = gradients(horizon, low, high, into_box(probes, low, high))
        bends = slopes - slopes.mean(axis=0)
        if np.abs(bends).max() < 1e-9:  # the gradients of a plane or a staircase tell nothing, but its slope does
            blur = (np.abs(slope).mean() or 1) / 2
            bends = rng.standard_normal((len(bends), 1)) * slope + blur * rng.standard_normal(bends.shape)
        return cls(horizon, low, high, landmarks, bends)

    @property
    def centre(self) -> np.ndarray:
        return (self.low + self.high) / 2

    @cached_property
    def subspace(self) -> np.ndarray:
        """The active subspace, outside which b is linear: the principal axes (r, D) of the gradients."""
        _, sizes, axes = linalg.svd(self.bends, full_matrices=False)
        return axes[sizes > FAINT * sizes[0]]

    def heights(self, x: np.ndarray) -> np.ndarray:
        return heights(self.horizon, x)

    def directions(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Random unit vectors (count, D), from a normal law with the covariance of the gradients."""
        vectors = rng.standard_normal((count, len(self.subspace))) @ self.covariance_root
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    @cached_property
    def covariance_root(self) -> np.ndarray:
        return np.linalg.norm(self.bends @ self.subspace.T, axis=0)[:, None] * self.subspace

    def frames(self, rng: np.random.Generator) -> list[np.ndarray]:
        """Guesses at unit vectors aᵢ, as rows, for which b is a sum of ridge functions Σ gᵢ(aᵢ·x)."""
        rank, dim = self.subspace.shape
        if rank == 1:
            return [self.subspace]
        guess = self.ridge_directions(rng) if rank <= MAX_RIDGES else self.subspace
        return [np.eye(dim), guess]

    def ridge_directions(self, rng: np.random.Generator) -> np.ndarray:
        """Jennrich's algorithm. Each Hessian is Σ gᵢ″·aᵢaᵢᵀ, so independent aᵢ are the eigenvectors of H₁H₂⁻¹."""
        inner_points = into_box(rng.uniform(0.25, 0.75, (4, len(self.low))), self.low, self.high)
        hessians = np.array([self.hessian(point) for point in inner_points])
        # A pair with close eigenvalues gives poor vectors, which the other Hessians show.
        guesses = [real_eigenvectors(first @ linalg.pinv(second)) for first, second in combinations(hessians, 2)]
        return min(guesses, key=lambda guess: unexplained(hessians, guess)) @ self.subspace

    def hessian(self, point: np.ndarray) -> np.ndarray:
        """The second derivatives (r, r) within the active subspace, at a point well inside the box."""
        step = 16 * STEP * (self.high - self.low).min()
        around = point + step * np.vstack([self.subspace, -self.subspace])
        ahead, behind = np.split(gradients(self.horizon, self.low, self.high, around), 2)
        return self.subspace @ (ahead - behind).T / (2 * step)

    def points(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Points that explore the box, in random order.

        In high dimension, random points miss a narrow peak, and see only the middle of a ridge function. So a quarter
        lie near the landmarks, and a quarter on the way to the farthest corner along a direction in which b bends.
        """
        quarter = count // 4
        cube = cube_points(count - quarter, len(self.low), rng)
        corners = self.directions(quarter, rng) > 0
        way = np.minimum(1, rng.uniform(0, 1.5, (quarter, 1)))  # a third arrive, since errors peak at corners
        cube[:quarter] += way * (corners - cube[:quarter])
        cube = np.vstack([cube, near(self.landmarks, quarter, rng)])
        return into_box(rng.permutation(cube), self.low, self.high)


def real_eigenvectors(matrix: np.ndarray) -> np.ndarray:
    """Unit rows. A conjugate pair gives two real vectors of the same span."""
    _, vectors = linalg.eig(matrix)
    rows = (vectors.real + vectors.imag).T
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def unexplained(hessians: np.ndarray, frame: np.ndarray) -> float:
    """The distance of matrices (k, r, r) from the span of aᵢaᵢᵀ, for the rows aᵢ of a frame."""
    squares = np.einsum("ij,ik->jki", frame, frame).reshape(-1, len(frame))
    flat = hessians.reshape(len(hessians), -1).T
    coefficients, *_ = linalg.lstsq(squares, flat, lapack_driver="gelsy")
    return float(np.linalg.norm(squares @ coefficients - flat))


def heights(horizon: Function, x: np.ndarray) -> np.ndarray:
    return evaluate(horizon, x.copy(), "the horizon")  # a user's function may write to its argument


def into_box(cube: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return np.minimum(low + (high - low) * cube, high)


def near(landmarks: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Points of the unit cube around the landmarks, at distances of several scales."""
    centres = rng.choice(landmarks, count)
    spread = 0.5 * rng.random((count, 1))
    return np.clip(centres + spread * rng.uniform(-1, 1, centres.shape), 0, 1)


def cube_points(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Points of the unit cube. In high dimension uniform ones all look alike, so only half are left uniform.

    Each of the others is shrunk or stretched about a level of its own, which reaches the centre, faces and corners.
    """
    points = rng.random((count, dim))
    level = rng.beta(2, 2, (count // 2, 1)) * 1.4 - 0.2
    spread = 3 * rng.random((count // 2, 1)) ** 2
    points[: count // 2] = np.clip(level + spread * (points[: count // 2] - 0.5), 0, 1)
    return rng.permutation(points)


def gradients(horizon: Function, low: np.ndarray, high: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Finite differences (n, D), each taken towards the box's centre."""
    steps = STEP * (high - low) * np.where(x < (low + high) / 2, 1, -1)
    start = heights(horizon, x)
    rises = np.empty_like(x)
    for axis in range(len(low)):
        shifted = x.copy()
        shifted[:, axis] += steps[:, axis]
        rises[:, axis] = heights(horizon, shifted) - start
    return rises / steps


def least_squares_plane(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its slope (D,) and its residuals (n,)."""
    x = x - x.mean(axis=0)
    y = y - y.mean()
    slope, *_ = linalg.lstsq(x.T @ x, y @ x)
    return slope, y - x @ slope
