"""Fully connected networks."""

from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np

from relurates.networks.activations import ACTIVATIONS, Activation

if TYPE_CHECKING:
    import keras

# Points are evaluated in chunks whose widest layer holds about this many numbers, which fit a CPU's cache.
CHUNK_ENTRIES = 2**16


@dataclass(frozen=True)
class Network:
    """A network with linear outputs. Call it on points (n, d).

    Args:
        weights: A matrix (inputs, outputs) for each layer, as in Keras.
        biases: A vector for each layer. Layer ℓ maps x to x @ weights[ℓ] + biases[ℓ].
        activation: That of the hidden layers: `relu`, `leaky_relu`, `elu`, `gelu`, `silu` or `tanh`.
    """

    weights: list[np.ndarray]
    biases: list[np.ndarray]
    activation: Activation = "relu"

    @classmethod
    def glorot(cls, widths: tuple[int, ...], rng: np.random.Generator) -> Self:
        """Draw Keras's default start in float32: Glorot-uniform weights and zero biases."""
        weights = []
        for inputs, outputs in pairwise(widths):
            matrix = rng.random((inputs, outputs), dtype=np.float32)
            matrix -= 0.5  # in place, since one matrix can fill most of the memory
            matrix *= 2 * (6 / (inputs + outputs)) ** 0.5
            weights.append(matrix)
        return cls(weights, [np.zeros(width, np.float32) for width in widths[1:]])

    @property
    def widths(self) -> tuple[int, ...]:
        """The architecture (d, hidden widths..., outputs)."""
        return (self.weights[0].shape[0], *(matrix.shape[1] for matrix in self.weights))

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """Evaluate points (n, d) to outputs (n,), or (n, outputs) if there are several, in the weights' precision."""
        outputs = np.empty((len(x), self.widths[-1]), self.weights[0].dtype)
        rows = min(max(256, CHUNK_ENTRIES // max(self.widths)), max(1, len(x)))
        # NumPy is several times slower when it has to broadcast a short row or a scalar.
        biases = [np.tile(bias, (rows, 1)) for bias in self.biases[:-1]]
        zeros = [np.zeros_like(bias) for bias in biases]
        for start in range(0, len(x), rows):
            hidden = np.asarray(x[start : start + rows], outputs.dtype)
            for matrix, bias, zero in zip(self.weights[:-1], biases, zeros, strict=True):
                hidden = hidden @ matrix
                hidden += bias[: len(hidden)]
                if self.activation == "relu":
                    np.maximum(hidden, zero[: len(hidden)], out=hidden)
                else:
                    hidden = ACTIVATIONS[self.activation](hidden)
            outputs[start : start + rows] = hidden @ self.weights[-1] + self.biases[-1]
        return outputs if self.widths[-1] > 1 else outputs[:, 0]

    def to_keras(self, output_activation: str | None = None) -> keras.Model:
        """Return the same function as a Keras model, in the precision of the weights.

        `output_activation` names one of Keras's to apply last, such as `sigmoid`.
        """
        import keras

        dtype = self.weights[0].dtype.name
        activations = [self.activation] * (len(self.weights) - 1) + [output_activation]
        model = keras.Sequential([keras.Input((self.widths[0],), dtype=dtype)])
        for matrix, bias, activation in zip(self.weights, self.biases, activations, strict=True):
            model.add(keras.layers.Dense(len(bias), activation, kernel_initializer="zeros", dtype=dtype))
            model.layers[-1].set_weights([matrix, bias])
        return model
