"""Shallow ReLU^k networks on the unit ball: the class F(N, M) of the ReLU^k paper."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from relurates.base.errors import InputError
from relurates.networks.dense import Network

# Activations are computed in blocks that stay in a core's cache.
BLOCK_ENTRIES = 2**16


def with_ones(x: np.ndarray) -> np.ndarray:
    """The points (x, 1), on which a direction v acts."""
    return np.column_stack([x, np.ones(len(x))])


def activate(t: np.ndarray, power: int) -> np.ndarray:
    """σ_k(t) = max(0, t)^k, and the Heaviside step for k = 0. Overwrites `t`."""
    if power == 0:
        return np.greater(t, 0, out=t, casting="unsafe")
    np.maximum(t, 0, out=t)
    result = t
    for _ in range(power - 1):  # many times faster than `**`
        result = result * t
    return result


def row_blocks(rows: int, columns: int) -> list[slice]:
    step = max(16, BLOCK_ENTRIES // max(1, columns))
    return [slice(start, start + step) for start in range(0, rows, step)]


@dataclass(frozen=True)
class ShallowNetwork:
    """f(x) = Σ a_i σ_k((x, 1)·v_i). Call it on points (n, d).

    Args:
        directions: The unit vectors v, of shape (N, d + 1).
        coefficients: The outer weights a, of shape (N,).
        power: The power k of the activation ReLU^k.
    """

    directions: np.ndarray
    coefficients: np.ndarray
    power: int = 1

    @classmethod
    def normalised(cls, vectors: np.ndarray, coefficients: np.ndarray, power: int = 1) -> Self:
        """The same function from vectors of any length, without the neurons that add nothing."""
        lengths = np.linalg.norm(vectors, axis=1)
        kept = (lengths > 0) & (coefficients != 0)
        return cls(vectors[kept] / lengths[kept, None], (coefficients * lengths**power)[kept], power)

    @classmethod
    def from_dense(cls, network: Network) -> Self:
        """Proposition 4.4: NN(N, 1, M) ⊆ F(N + 1, M). The output's bias becomes a neuron."""
        if len(network.weights) != 2:
            raise InputError(f"a shallow network has one hidden layer, not {len(network.weights) - 1}")
        if network.activation != "relu":
            raise InputError(f"a shallow network's activation is relu, not {network.activation}")
        vectors = np.column_stack([network.weights[0].T, network.biases[0]]).astype(float)
        constant = np.eye(vectors.shape[1])[-1]
        return cls.normalised(np.vstack([vectors, constant]), np.append(network.weights[1], network.biases[1]))

    @property
    def dim(self) -> int:
        return self.directions.shape[1] - 1

    @property
    def width(self) -> int:
        return len(self.coefficients)

    @property
    def norm(self) -> float:
        """Σ|a_i|, which bounds the variation norm."""
        return float(np.abs(self.coefficients).sum())

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Evaluate points (n, d) to outputs (n,)."""
        lifted = with_ones(x)
        outputs = np.zeros(len(x))
        for neurons in row_blocks(self.width, 64):
            directions = self.directions[neurons].T.copy()
            coefficients = self.coefficients[neurons]
            for rows in row_blocks(len(x), len(coefficients)):
                outputs[rows] += activate(lifted[rows] @ directions, self.power) @ coefficients
        return outputs

    def to_dense(self, depth: int = 1) -> Network:
        """Proposition 4.4 and Corollary 4.5: F(N, M) ⊆ NN(N, L, √(d+1)·M) at every depth L.

        Further layers are identities, which pass a ReLU's output on unchanged and have norm 1.
        """
        if self.power != 1 or depth < 1:
            raise InputError(f"a ReLU network needs k = 1 and a depth of 1 or more, not k = {self.power} and {depth}")
        lengths = np.abs(self.directions).sum(axis=1)
        first = self.directions / lengths[:, None]
        weights = [first[:, :-1].T, *(np.eye(self.width) for _ in range(depth - 1))]
        biases = [first[:, -1], *(np.zeros(self.width) for _ in range(depth - 1))]
        return Network([*weights, (self.coefficients * lengths)[:, None]], [*biases, np.zeros(1)])


def kappa(network: Network) -> float:
    """The norm κ(θ) of the ReLU^k paper's §4.2.

    Args:
        network: A network of any depth.

    Returns:
        The product of the layers' largest ℓ¹ row norms, each hidden one raised to at least 1.
    """
    norms = [
        (np.abs(matrix).sum(axis=0, dtype=float) + np.abs(bias)).max(initial=0)
        for matrix, bias in zip(network.weights, network.biases, strict=True)
    ]
    return float(norms[-1] * np.prod(np.maximum(norms[:-1], 1)))
