"""Horizon functions on [0, 1]^(d−1), and shallow networks that approximate them (margin paper, equation 14)."""

import numpy as np

from relurates.functions import bump
from relurates.functions.targets import smooth_step
from relurates.networks.dense import Network


def balanced(inner: np.ndarray, biases: np.ndarray, outer: np.ndarray, constant: float) -> Network:
    """Σ outer·ρ(x @ inner + biases) + constant, with each neuron scaled so that its largest weight is least."""
    largest = np.maximum(np.abs(inner).max(axis=0), np.abs(biases))
    scale = np.sqrt(np.maximum(np.abs(outer), 1e-300) / largest)
    return Network([inner * scale, (outer / scale)[:, None]], [biases * scale, np.array([constant])])


def weight_constant(approximant: Network) -> float:
    """The least C₁ for which every weight and bias is at most 7√C₁."""
    weight = max(np.abs(array).max() for array in approximant.weights + approximant.biases)
    return float((weight / 7) ** 2)


def sample_bump(dim: int, width: int, rng: np.random.Generator) -> Network:
    """The `horizon` problem's boundary in dimension d, by sampling its Fourier integral: error ∝ N^(−1/2).

    The bump is A·E cos(ξ·y) with y = x′ − ½ and Gaussian ξ. For |t| ≤ R, the even part of
    1 − 2∫ρ(t − u) cos(u) du over [0, R] is cos t, and the odd part has mean zero.
    """
    frequencies = rng.standard_normal((dim - 1, width)) / bump.spread(dim)
    reach = np.abs(frequencies).sum(axis=0) / 2
    knots = reach * rng.random(width)
    outer = -2 * bump.AMPLITUDE * reach * np.cos(knots) / width
    return balanced(frequencies, -knots - frequencies.sum(axis=0) / 2, outer, bump.FLOOR + bump.AMPLITUDE)


def sphere_horizon(base: np.ndarray) -> np.ndarray:
    """√(¼ − |x′|²), floored smoothly once it is below τ = 1/(2√d), where the sphere's cover no longer needs it."""
    squared = 0.25 - (base**2).sum(axis=1)
    threshold = 1 / (4 * (base.shape[1] + 1))
    floor = threshold / 4
    return np.sqrt(floor + (squared - floor) * smooth_step((squared - floor) / (threshold - floor)))
