"""Dense ReLU networks in the trainer: their layout, forward pass and losses."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import tensorflow as tf

from relurates.checkpoint import Checkpoint
from relurates.networks.dense import Network
from relurates.settings.training import Optimiser
from relurates.training.program import Objective, Tensors
from relurates.training.trainer import Outcome, Task, train

# Live inputs are padded to a multiple of this, so that samples with similar counts share a program.
INPUT_BLOCK = 128


def forward(parameters: Tensors, x: tf.Tensor) -> tf.Tensor:
    """Map x (S, B, d) to outputs (S, B).

    Matrices are (S, outputs, inputs) and biases (S, outputs, 1). That puts the batch on the last axis, which
    fills a CPU's vector registers however narrow the layer is.
    """
    hidden = tf.transpose(x, (0, 2, 1))
    for matrix, bias in zip(parameters[:-2:2], parameters[1:-2:2], strict=True):
        hidden = tf.nn.relu(matrix @ hidden + bias)
    return tf.reduce_sum(tf.transpose(parameters[-2], (0, 2, 1)) * hidden, 1) + parameters[-1][:, 0]


def on_margin(loss: Callable[[tf.Tensor], tf.Tensor]) -> Objective:
    """The objective whose loss is a function of (2y − 1)·logit."""
    return Objective(lambda parameters, x, y: loss((2 * y - 1) * forward(parameters, x)))


# With p = sigmoid(logit), these are φ(p, y) = max(0, 1 − (2y−1)(2p−1)), cross-entropy and (p − y)². Written
# in the logit they keep their precision as p nears y.
CLASSIFICATION = {
    "hinge": on_margin(lambda margin: 2 * tf.sigmoid(-margin)),
    "logistic": on_margin(lambda margin: tf.nn.softplus(-margin)),
    "squared": on_margin(lambda margin: tf.sigmoid(-margin) ** 2),
}


@dataclass(frozen=True)
class Sample:
    """A network's start and its training data. `start` gives the same network at every call."""

    start: Callable[[], Network]
    x: np.ndarray
    y: np.ndarray
    orders: Iterator[np.ndarray]
    checkpoint: Checkpoint | None = None


def fit_networks(
    samples: Sequence[Sample],
    hidden: Sequence[int],
    objective: Objective,
    optimiser: Optimiser,
    bound: float = 0,
) -> Iterator[tuple[Network, Outcome]]:
    """Train networks in a program whose `hidden` widths are at least theirs.

    Neither change of shape alters what is learnt. A padding unit has zero weights, so its output and all its
    gradients stay zero. An input that is zero throughout the sample gives its weights no gradient, so it is
    left out; with a projection, which would move those weights, all inputs stay.
    """
    inputs = [np.arange(s.x.shape[1]) if objective.project else live_inputs(s.x) for s in samples]
    outcomes: dict[int, Outcome] = {}
    # A sample keeps its own count of inputs, so that its result and its checkpoint do not depend on the others.
    for count in {len(kept) for kept in inputs}:
        tasks = {
            index: Task(partial(pack, s.start, kept, hidden), s.x[:, kept], s.y, s.orders, s.checkpoint)
            for index, (s, kept) in enumerate(zip(samples, inputs, strict=True))
            if len(kept) == count
        }
        outcomes |= zip(tasks, train(list(tasks.values()), objective, optimiser, bound), strict=True)
    for index, (sample, kept) in enumerate(zip(samples, inputs, strict=True)):
        yield unpack(outcomes[index].parameters, kept, sample.start()), outcomes[index]


def live_inputs(x: np.ndarray) -> np.ndarray:
    """The columns that are not all zero, filled up with others to a whole number of blocks."""
    dead = ~x.any(axis=0)
    blocks = max(1, math.ceil(np.count_nonzero(~dead) / INPUT_BLOCK))
    return np.sort(np.argsort(dead, kind="stable")[: blocks * INPUT_BLOCK])


def pack(start: Callable[[], Network], inputs: np.ndarray, hidden: Sequence[int]) -> list[np.ndarray]:
    network = start()
    widths = (len(inputs), *hidden, 1)
    parameters = []
    for layer, (matrix, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
        matrix = matrix[inputs] if layer == 0 else matrix
        rows, columns = widths[layer + 1] - len(bias), widths[layer] - len(matrix)
        parameters += [
            np.pad(matrix.T, ((0, rows), (0, columns))),
            np.pad(bias[:, None], ((0, rows), (0, 0))),
        ]
    return [np.ascontiguousarray(array, np.float32) for array in parameters]


def unpack(parameters: list[np.ndarray], inputs: np.ndarray, network: Network) -> Network:
    """Write trained parameters over the start `network`."""
    for layer, (matrix, bias) in enumerate(zip(network.weights, network.biases, strict=True)):
        rows = inputs if layer == 0 else slice(None)
        matrix[rows] = parameters[2 * layer][: len(bias), : len(matrix)].T
        bias[:] = parameters[2 * layer + 1][: len(bias), 0]
    return network


def on_device(network: Network) -> Callable[[np.ndarray], np.ndarray]:
    """The network as a function that runs on the job's GPU, if it has one."""
    return in_tensorflow(network) if tf.config.get_visible_devices("GPU") else network


def in_tensorflow(network: Network, rows: int = 4096) -> Callable[[np.ndarray], np.ndarray]:
    """The network as a function of points (n, d) that TensorFlow evaluates, `rows` at a time."""
    packed = pack(lambda: network, np.arange(network.widths[0]), network.widths[1:-1])
    parameters = [tf.identity(array[None]) for array in packed]

    def evaluate(x: np.ndarray) -> np.ndarray:
        chunks = np.split(x.astype(np.float32), range(rows, len(x), rows))
        return np.concatenate([forward(parameters, chunk[None])[0] for chunk in chunks])

    return evaluate
