"""Train a `Network`: its way into the trainer's layout, and back."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import tensorflow as tf

from relurates.networks.dense import Network
from relurates.training.checkpoint import Checkpoint
from relurates.training.layers import forward
from relurates.training.padding import padded
from relurates.training.program import Objective
from relurates.training.settings import Optimiser
from relurates.training.state import Member, Outcome
from relurates.training.trainer import train

# Live inputs are padded to a multiple of this, so that samples with similar counts share a program. Rows whose
# length is a power of two would compete for the same places in a CPU's cache.
INPUT_BLOCK = 48


@dataclass(frozen=True)
class Start:
    """Where a network's training starts, and on which data. `network` gives the same one at every call."""

    network: Callable[[], Network]
    x: np.ndarray
    y: np.ndarray
    orders: Iterator[np.ndarray]
    checkpoint: Checkpoint | None = None
    held_out: int = 0  # see `Member`


def fit_networks(
    starts: Sequence[Start], objective: Objective, optimiser: Optimiser, bound: float = 0
) -> Iterator[tuple[Network, Outcome]]:
    """Train networks of one shape on samples of one size.

    Two changes of shape save time and do not alter what is learnt. A padding unit has zero weights, so its output
    and all its gradients stay zero. An input that is zero throughout the sample gives its weights no gradient, so it
    is left out; with a projection, which would move those weights, all inputs stay.
    """
    inputs = [np.arange(start.x.shape[1]) if objective.project else live_inputs(start.x) for start in starts]
    outcomes: dict[int, Outcome] = {}
    # A network keeps its own count of inputs, so that its result and its checkpoint do not depend on the others.
    for count in {len(kept) for kept in inputs}:
        alike = [index for index, kept in enumerate(inputs) if len(kept) == count]
        members = [as_member(starts[index], inputs[index]) for index in alike]
        outcomes |= zip(alike, train(members, objective, optimiser, bound), strict=True)
    for index, start in enumerate(starts):
        outcome = outcomes[index]
        yield from_matrices(outcome.parameters, inputs[index], start.network()), outcome


def as_member(start: Start, inputs: np.ndarray) -> Member:
    matrices = partial(to_matrices, start.network, inputs)
    return Member(matrices, with_constant(start.x[:, inputs]), start.y, start.orders, start.checkpoint, start.held_out)


def live_inputs(x: np.ndarray) -> np.ndarray:
    """The columns that are not all zero, and as many others as fill whole blocks together with the constant."""
    dead = ~x.any(axis=0)
    blocks = math.ceil((1 + np.count_nonzero(~dead)) / INPUT_BLOCK)
    return np.sort(np.argsort(dead, kind="stable")[: blocks * INPUT_BLOCK - 1])


def with_constant(x: np.ndarray) -> np.ndarray:
    """Points (n, d) as the first layer takes them."""
    points = np.zeros((len(x), padded(x.shape[1])), np.float32)
    points[:, 0] = 1
    points[:, 1 : 1 + x.shape[1]] = x
    return points


def to_matrices(start: Callable[[], Network], inputs: np.ndarray) -> list[np.ndarray]:
    """The matrices of `layers`, for a network that reads only these `inputs`."""
    network = start()
    matrices = []
    for weights, bias in zip([network.weights[0][inputs], *network.weights[1:]], network.biases, strict=True):
        is_output = bias is network.biases[-1]
        matrices.append(np.zeros((len(bias) if is_output else padded(len(bias)), padded(len(weights))), np.float32))
        units = matrices[-1] if is_output else matrices[-1][1 : 1 + len(bias)]
        units[:, 0] = bias
        units[:, 1 : 1 + len(weights)] = weights.T
    return matrices


def from_matrices(matrices: list[np.ndarray], inputs: np.ndarray, network: Network) -> Network:
    """Write trained matrices over the start `network`."""
    for layer, (matrix, weights, bias) in enumerate(zip(matrices, network.weights, network.biases, strict=True)):
        units = matrix if matrix is matrices[-1] else matrix[1 : 1 + len(bias)]
        bias[:] = units[:, 0]
        if layer == 0:
            weights[inputs] = units[:, 1 : 1 + len(inputs)].T
        else:
            weights[:] = units[:, 1 : 1 + len(weights)].T
    return network


def on_device(network: Network) -> Callable[[np.ndarray], np.ndarray]:
    """The network as a function that runs on the job's GPU, if it has one."""
    return in_tensorflow(network) if tf.config.get_visible_devices("GPU") else network


def in_tensorflow(network: Network, rows: int = 4096) -> Callable[[np.ndarray], np.ndarray]:
    """The network as a function of points (n, d) that TensorFlow evaluates, `rows` at a time."""
    matrices = [tf.identity(matrix[None]) for matrix in to_matrices(lambda: network, np.arange(network.widths[0]))]

    def evaluate(x: np.ndarray) -> np.ndarray:
        chunks = np.split(with_constant(x), range(rows, len(x), rows))
        passes = (forward(matrices, chunk[None], network.activation, network.widths[-1] > 1) for chunk in chunks)
        return np.concatenate([passed.outputs[0] for passed in passes], axis=-1).T

    return evaluate
