"""A network's first weights, and the scale of the inputs that it trains on. Neither looks at the labels."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from relurates.base.seeding import generator
from relurates.networks.activations import ACTIVATIONS
from relurates.networks.dense import Network
from relurates.training.settings import Architecture

# The start is fitted to at most so many points of the sample.
START_POINTS = 2048


@dataclass(frozen=True)
class Scaling:
    """Maps points x to (x − centre) / spread."""

    centre: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, x: np.ndarray, jointly: bool) -> Self:
        """An input that is constant is only centred."""
        variance = np.where(np.ptp(x, axis=0) > 0, x.var(axis=0, dtype=float), 0)
        if jointly:
            variance[:] = variance.mean()
        return cls(x.mean(axis=0, dtype=float), np.where(variance > 0, np.sqrt(variance), 1))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return ((x - self.centre) / self.spread).astype(np.float32)

    def fold_into(self, network: Network) -> None:
        """Let a network that was trained on scaled points take the raw ones."""
        network.weights[0] /= self.spread[:, None]
        network.biases[0] -= self.centre @ network.weights[0]


def first_network(widths: tuple[int, ...], shape: Architecture, x: np.ndarray, axes: tuple[float, ...]) -> Network:
    """The same one at every call."""
    rng = generator("start", *axes)
    network = replace(Network.glorot(widths, rng), activation=shape.activation)
    if shape.start == "sample":
        fit_to_points(network, x[rng.permutation(len(x))[:START_POINTS]], rng)
    return network


def fit_to_points(network: Network, points: np.ndarray, rng: np.random.Generator) -> None:
    """Give each hidden unit's sum the variance 1 over the points, and put its kink through one of them.

    With zero biases, all kinks of the first layer meet in the origin, and training must first spread them out.
    """
    for weights, bias in zip(network.weights[:-1], network.biases[:-1], strict=True):
        sums = points @ weights
        varies = np.ptp(sums, axis=0) > 0
        spread = np.where(varies, sums.std(axis=0), 1)
        weights /= spread
        sums /= spread
        chosen = rng.integers(len(points), size=len(bias))
        bias[:] = -sums[chosen, np.arange(len(bias))]
        points = ACTIVATIONS[network.activation](sums + bias)
