"""The state of a stack of networks in training: their weights, their progress and their data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import tensorflow as tf

from relurates.training.checkpoint import Checkpoint, Stop
from relurates.training.layers import LARGE_NETWORK
from relurates.training.program import Controls, Objective, Options, Progress, run_epochs
from relurates.training.settings import Optimiser
from relurates.training.updates import Rule, Variables

# Data and batch orders sit in buffers of fixed size, so that one compiled program serves many n.
DATA_ENTRIES = 2**20
ORDER_ENTRIES = 2**18
# Parameters × steps in one call: a few seconds of a CPU core, after which a checkpoint can be written.
WORK_PER_CALL = 10**9
FIRST_EPOCHS = 128
# On fewer points the penalty stops growing, since it would pull a deep network to a constant.
LEAST_PENALISED_SIZE = 200


@dataclass(frozen=True)
class Member:
    """One network of a stack, in the layout of `layers`."""

    start: Callable[[], list[np.ndarray]]  # makes its float32 matrices, so that no second copy outlives the call
    x: np.ndarray  # (n, d)
    y: np.ndarray  # (n,)
    orders: Iterator[np.ndarray]  # a permutation of the training rows for each epoch
    checkpoint: Checkpoint | None = None
    held_out: int = 0  # this many of the last rows are not trained on, and decide when to stop


@dataclass(frozen=True)
class Outcome:
    """How training ended. `seconds` leaves out compilation, and a stack's time is shared equally."""

    parameters: list[np.ndarray]
    status: str  # converged, max_epochs or diverged
    epochs: int
    loss: float
    seconds: float
    best_epoch: int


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
        self.stop = members[0].checkpoint.stop if members[0].checkpoint else Stop()

        rows, dim = members[0].x.shape
        held_out = members[0].held_out
        self.size = rows - held_out
        self.batch_size = min(optimiser.batch_size, power_of_two(max(32, self.size)))
        self.steps_per_epoch = -(-self.size // self.batch_size)
        self.buffer_rows = max(DATA_ENTRIES // max(64, dim), power_of_two(rows))
        self.buffer_steps = max(ORDER_ENTRIES // self.batch_size, power_of_two(self.steps_per_epoch))
        self.x = self.buffer([member.x for member in members])
        self.y = self.buffer([member.y for member in members])
        steps = optimiser.max_epochs * self.steps_per_epoch
        rule = Rule(
            learning_rate=tf.constant(optimiser.learning_rate),
            decay_steps=tf.constant(float(steps) if optimiser.schedule == "cosine" else np.inf),
            beta_1=tf.constant(optimiser.beta_1),
            beta_2=tf.constant(optimiser.beta_2),
            epsilon=tf.constant(optimiser.epsilon),
            momentum=tf.constant(optimiser.momentum),
        )
        self.controls = Controls(
            rule=rule,
            min_delta=tf.constant(optimiser.min_delta, tf.float64),
            patience=tf.constant(optimiser.patience),
            max_epochs=tf.constant(optimiser.max_epochs),
            size=tf.constant(self.size),
            steps_per_epoch=tf.constant(self.steps_per_epoch),
            bound=tf.constant(float(bound)),
            penalty=tf.constant(optimiser.penalty / max(self.size, LEAST_PENALISED_SIZE)),
            held_out=tf.constant(held_out),
        )

        parameters = stacked_starts(members)
        squares = zeros_like(parameters) if optimiser.optimiser == "adam" else []
        self.variables = Variables(parameters, mean=zeros_like(parameters), square=squares)
        self.best_parameters = [variable(matrix.value()) for matrix in parameters] if held_out else []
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
        is_large = parameter_count > LARGE_NETWORK * len(members)
        self.options = Options(is_large=is_large, has_penalty=optimiser.penalty > 0, optimiser=optimiser.optimiser)
        epochs_in_buffer = self.buffer_steps // self.steps_per_epoch
        epochs_in_budget = WORK_PER_CALL // (parameter_count * self.steps_per_epoch)
        self.most_epochs = max(1, min(epochs_in_buffer, epochs_in_budget))

    @property
    def next_epochs(self) -> int:
        """How many the next call runs. They double, since the orders of epochs after the stop are drawn in vain."""
        done = self.progress.epochs[self.progress.active]
        left = self.optimiser.max_epochs - done.min()
        return int(min(self.most_epochs, left, max(FIRST_EPOCHS, done.max())))

    @property
    def every_variable(self) -> list[tf.Variable]:
        return [*tf.nest.flatten(self.variables), *self.best_parameters]

    @property
    def signature(self) -> tuple:
        """Equal for states that share a compiled program."""
        shapes = [tuple(held.value().shape) for held in (*self.every_variable, self.x)]
        return self.objective, self.options, self.buffer_steps, self.batch_size, *shapes

    def buffer(self, arrays: list[np.ndarray]) -> tf.Variable:
        padded = np.zeros((len(arrays) * self.buffer_rows, *arrays[0].shape[1:]), np.float32)
        for index, array in enumerate(arrays):
            padded[index * self.buffer_rows :][: len(array)] = array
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
        return self.objective, self.options, self.variables, self.best_parameters, progress, *data, self.controls

    def advance(self, epochs: int) -> None:
        self.progress = tf.nest.map_structure(np.array, run_epochs(*self.arguments(epochs)))

    def checkpoint(self, is_last: bool = False) -> None:
        """Save each network whose checkpoint is due, or all if this `is_last` before the job stops."""
        with self.stop.saving:
            for index, member in enumerate(self.members):
                if member.checkpoint and (is_last or member.checkpoint.is_due()):
                    state = [self.seconds, *self.progress, *self.every_variable]
                    member.checkpoint.write(np.asarray(array[index]) for array in state)

    def resume(self, index: int, saved: Iterator[np.ndarray]) -> None:
        for array in (self.seconds, *self.progress):
            array[index] = next(saved)
        for held, value in zip(self.every_variable, saved, strict=True):
            rows, columns = value.shape  # they may have been stored with less padding
            held[index, :rows, :columns].assign(value)

    def finish(self) -> list[Outcome]:
        release(self.variables.mean + self.variables.square)
        parameters = [matrix.numpy() for matrix in self.best_parameters or self.variables.parameters]
        self.release()
        return [self.outcome(index, [matrix[index] for matrix in parameters]) for index in range(len(self.members))]

    def release(self) -> None:
        release([*self.every_variable, self.x, self.y])

    def outcome(self, index: int, parameters: list[np.ndarray]) -> Outcome:
        loss = float(self.progress.loss[index])
        if not (np.isfinite(loss) and all(np.isfinite(matrix).all() for matrix in parameters)):
            status = "diverged"
        elif self.progress.wait[index] >= self.optimiser.patience:
            status = "converged"
        else:
            status = "max_epochs"
        epochs = int(self.progress.epochs[index])
        best_epoch = epochs - int(self.progress.wait[index])
        return Outcome(parameters, status, epochs, loss, float(self.seconds[index]), best_epoch)
