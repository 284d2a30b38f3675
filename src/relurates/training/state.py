"""The state of a stack of networks in training: their weights, their progress and their data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import tensorflow as tf

from relurates.training.checkpoint import Checkpoint
from relurates.training.layers import LARGE_NETWORK
from relurates.training.program import Adam, Controls, Objective, Progress, run_epochs
from relurates.training.settings import Optimiser

# Data and batch orders sit in buffers of fixed size, so that one compiled program serves many n.
DATA_ENTRIES = 2**20
ORDER_ENTRIES = 2**18
# Parameters × steps in one call: a few seconds of a CPU core, after which a checkpoint can be written.
WORK_PER_CALL = 10**9


@dataclass(frozen=True)
class Member:
    """One network of a stack, in the layout of `layers`."""

    start: Callable[[], list[np.ndarray]]  # makes its float32 matrices, so that no second copy outlives the call
    x: np.ndarray  # (n, d)
    y: np.ndarray  # (n,)
    orders: Iterator[np.ndarray]  # a permutation of the rows for each epoch
    checkpoint: Checkpoint | None = None


@dataclass(frozen=True)
class Outcome:
    """How training ended. `seconds` leaves out compilation, and a stack's time is shared equally."""

    parameters: list[np.ndarray]
    status: str  # converged, max_epochs or diverged
    epochs: int
    loss: float
    seconds: float


def power_of_two(at_least: int) -> int:
    return 1 << (at_least - 1).bit_length()


def variable(array: np.ndarray | tf.Tensor) -> tf.Variable:
    """Its lengths are left open, so that Python traces the program once for all shapes."""
    return tf.Variable(array, shape=[None] * len(array.shape))


def zeros_like(variables: list[tf.Variable]) -> list[tf.Variable]:
    return [variable(tf.zeros_like(held)) for held in variables]


def release(variables: list[tf.Variable]) -> None:
    """Free their memory now. The variables that a program was traced with outlive the last reference here."""
    for held in variables:
        held.assign(tf.zeros([0] * held.shape.rank))


def stacked_starts(members: Sequence[Member]) -> list[tf.Variable]:
    """A variable for each layer. Each matrix is let go once it is copied, since it can fill most of the memory."""
    starts = [member.start() for member in members]
    parameters = []
    while starts[0]:
        parameters.append(variable(np.stack([start.pop(0) for start in starts])))
    return parameters


class TrainingState:
    """Everything that the compiled program reads and writes, for networks of one shape and one n."""

    def __init__(self, members: Sequence[Member], objective: Objective, optimiser: Optimiser, bound: float) -> None:
        self.members = members
        self.objective = objective
        self.optimiser = optimiser

        self.size, dim = members[0].x.shape
        self.batch_size = min(optimiser.batch_size, power_of_two(max(32, self.size)))
        self.steps_per_epoch = -(-self.size // self.batch_size)
        self.buffer_rows = max(DATA_ENTRIES // max(64, dim), power_of_two(self.size))
        self.buffer_steps = max(ORDER_ENTRIES // self.batch_size, power_of_two(self.steps_per_epoch))
        self.x = self.buffer([member.x for member in members])
        self.y = self.buffer([member.y for member in members])
        self.controls = Controls(
            learning_rate=tf.constant(optimiser.learning_rate),
            beta_1=tf.constant(optimiser.beta_1),
            beta_2=tf.constant(optimiser.beta_2),
            epsilon=tf.constant(optimiser.epsilon),
            min_delta=tf.constant(optimiser.min_delta, tf.float64),
            patience=tf.constant(optimiser.patience),
            max_epochs=tf.constant(optimiser.max_epochs),
            size=tf.constant(self.size),
            steps_per_epoch=tf.constant(self.steps_per_epoch),
            bound=tf.constant(float(bound)),
        )

        parameters = stacked_starts(members)
        self.variables = Adam(parameters, mean=zeros_like(parameters), square=zeros_like(parameters))
        self.progress = Progress(
            epochs=np.zeros(len(members), np.int32),
            loss=np.full(len(members), np.inf),
            best=np.full(len(members), np.inf),
            wait=np.zeros(len(members), np.int32),
            active=np.ones(len(members), bool),
        )
        self.seconds = np.zeros(len(members))
        self.orders = []
        for index, member in enumerate(members):
            if member.checkpoint and member.checkpoint.is_whole():
                self.resume(index, member.checkpoint.read())
            self.orders.append(islice(member.orders, self.progress.epochs[index], None))

        parameter_count = sum(matrix.value().shape.num_elements() for matrix in parameters)
        self.large = parameter_count > LARGE_NETWORK * len(members)
        epochs_in_buffer = self.buffer_steps // self.steps_per_epoch
        epochs_in_budget = WORK_PER_CALL // (parameter_count * self.steps_per_epoch)
        self.epochs_per_call = max(1, min(epochs_in_buffer, epochs_in_budget))

    def buffer(self, arrays: list[np.ndarray]) -> tf.Variable:
        padded = np.zeros((len(arrays) * self.buffer_rows, *arrays[0].shape[1:]), np.float32)
        for index, array in enumerate(arrays):
            padded[index * self.buffer_rows :][: self.size] = array
        return variable(padded)

    def arguments(self, epochs: int) -> tuple:
        """The arguments of `run_epochs` for the next `epochs` epochs."""
        batches = np.zeros((self.buffer_steps, len(self.members), self.batch_size), np.int32)
        rows = np.full((epochs, self.steps_per_epoch * self.batch_size), -1, np.int32)
        for index in np.flatnonzero(self.progress.active):
            for row, order in zip(rows, self.orders[index], strict=False):
                row[: self.size] = order + index * self.buffer_rows
            batches[: epochs * self.steps_per_epoch, index] = rows.reshape(-1, self.batch_size)
        progress = tf.nest.map_structure(tf.constant, self.progress)
        data = (self.x, self.y, tf.constant(batches), tf.constant(epochs))
        return self.objective, self.large, self.variables, progress, *data, self.controls

    def advance(self, epochs: int) -> None:
        self.progress = tf.nest.map_structure(np.array, run_epochs(*self.arguments(epochs)))

    def checkpoint(self) -> None:
        """Save each network whose checkpoint is due, then stop if the job has been asked to."""
        wanted = {index: member.checkpoint for index, member in enumerate(self.members) if member.checkpoint}
        stopping = any(checkpoint.stop.is_set() for checkpoint in wanted.values())
        for index, checkpoint in wanted.items():
            if stopping or checkpoint.is_due():
                state = [self.seconds, *self.progress, *tf.nest.flatten(self.variables)]
                checkpoint.write(np.asarray(array[index]) for array in state)
        if stopping:
            raise KeyboardInterrupt

    def resume(self, index: int, saved: Iterator[np.ndarray]) -> None:
        for array in (self.seconds, *self.progress):
            array[index] = next(saved)
        for held, value in zip(tf.nest.flatten(self.variables), saved, strict=True):
            held[index].assign(value)

    def finish(self) -> list[Outcome]:
        release(self.variables.mean + self.variables.square)
        parameters = [matrix.numpy() for matrix in self.variables.parameters]
        release([*self.variables.parameters, self.x, self.y])
        return [self.outcome(index, [matrix[index] for matrix in parameters]) for index in range(len(self.members))]

    def outcome(self, index: int, parameters: list[np.ndarray]) -> Outcome:
        loss = float(self.progress.loss[index])
        if not (np.isfinite(loss) and all(np.isfinite(matrix).all() for matrix in parameters)):
            status = "diverged"
        elif self.progress.wait[index] >= self.optimiser.patience:
            status = "converged"
        else:
            status = "max_epochs"
        return Outcome(parameters, status, int(self.progress.epochs[index]), loss, float(self.seconds[index]))
