"""Epochs of Adam or SGD with early stopping, as one XLA program.

Every tensor has a leading axis over the S networks of a stack. They share a shape and nothing else.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from relurates.networks.activations import Activation
from relurates.training.layers import Pass, Tensors, backward, forward
from relurates.training.updates import STEPS, Rule, Variables


class Objective(NamedTuple):
    """What is minimised."""

    loss: Callable[[tf.Tensor, tf.Tensor], tf.Tensor]  # outputs (S, B), y (S, B) -> (S, B)
    project: Callable[[Tensors, tf.Tensor], Tensors] | None = None  # parameters, bound -> parameters
    has_many_outputs: bool = False  # then the loss takes outputs (S, outputs, B)
    activation: Activation = "relu"


class Options(NamedTuple):
    """Choices that each make another program."""

    is_large: bool
    has_penalty: bool
    optimiser: str


class Progress(NamedTuple):
    """How far each network is, each field of shape (S,)."""

    epochs: tf.Tensor
    loss: tf.Tensor  # mean over the last epoch
    best: tf.Tensor  # the least loss that decides stopping: on the held-out rows, if there are any
    wait: tf.Tensor  # epochs since the best
    active: tf.Tensor


class Controls(NamedTuple):
    """Scalars that change from cell to cell. As tensors they do not cause another compilation."""

    rule: Rule
    min_delta: tf.Tensor
    patience: tf.Tensor
    max_epochs: tf.Tensor
    size: tf.Tensor
    steps_per_epoch: tf.Tensor
    bound: tf.Tensor
    penalty: tf.Tensor  # for each point
    held_out: tf.Tensor  # how many rows after each network's training rows decide its stopping


@tf.function(jit_compile=True, autograph=False)
def run_epochs(
    objective: Objective,
    options: Options,
    variables: Variables,
    best_parameters: Tensors,
    progress: Progress,
    x: tf.Variable,
    y: tf.Variable,
    batches: tf.Tensor,
    epochs: tf.Tensor,
    controls: Controls,
) -> Progress:
    """Train `variables` in place for `epochs` epochs, or until every network has stopped.

    `batches` (steps, S, B) holds the rows of x (rows, d) and y (rows,) for each step; -1 pads a short batch.
    If there are `best_parameters`, the held-out rows decide stopping, and those keep the best epoch's weights.
    """
    points = x.value()
    labels = y.value()

    def losses_at(parameters: Tensors, rows: tf.Tensor) -> tuple[tf.Tensor, Pass]:
        passed = forward(parameters, tf.gather(points, rows), objective.activation, objective.has_many_outputs)
        networks, batch_size = rows.shape
        shape = (networks, None, batch_size) if objective.has_many_outputs else rows.shape
        outputs = tf.ensure_shape(passed.outputs, shape)
        losses = objective.loss(outputs, tf.gather(labels, rows))
        return tf.ensure_shape(losses, rows.shape), passed._replace(outputs=outputs)

    def held_out_loss(parameters: Tensors) -> tf.Tensor:
        _, networks, batch_size = batches.shape
        first_rows = tf.range(networks)[:, None] * (tf.shape(labels)[0] // networks) + controls.size

        def add_batch(done: tf.Tensor, total: tf.Tensor) -> tuple:
            offsets = done + tf.range(batch_size)
            losses, _ = losses_at(parameters, first_rows + tf.minimum(offsets, controls.held_out - 1))
            counted = tf.where(offsets < controls.held_out, losses, 0.0)
            return done + batch_size, total + tf.cast(tf.reduce_sum(counted, 1), tf.float64)

        start = (0, tf.zeros_like(progress.loss))
        _, total = tf.while_loop(lambda done, _: done < controls.held_out, add_batch, start)
        return total / tf.cast(controls.held_out, tf.float64)

    def epoch(index: tf.Tensor, current: Variables, best: Tensors, progress: Progress) -> tuple:
        steps_before = tf.cast(progress.epochs, tf.float32) * tf.cast(controls.steps_per_epoch, tf.float32)

        def step(count: tf.Tensor, current: Variables, total: tf.Tensor) -> tuple:
            rows = tf.gather(batches, index * controls.steps_per_epoch + count)
            present = tf.cast(rows >= 0, tf.float32)
            losses, passed = losses_at(current.parameters, tf.maximum(rows, 0))
            [slope] = tf.gradients(losses, passed.outputs, present / tf.reduce_sum(present, 1, keepdims=True))
            gradients = backward(current.parameters, passed, slope, objective.activation, options.is_large)
            if options.has_penalty:
                gradients = with_penalty(gradients, current.parameters, controls.penalty)
            time = steps_before + tf.cast(count + 1, tf.float32)
            # Reading the first layer's gradient orders every update after the whole backward pass. XLA then
            # overwrites the weights in place, where it would otherwise copy them at each step.
            moves = progress.active & tf.math.is_finite(gradients[0][:, 0, 0])
            current = STEPS[options.optimiser](current, gradients, time, moves, controls.rule)
            if objective.project:
                current = current._replace(parameters=objective.project(current.parameters, controls.bound))
            return count + 1, current, total + tf.cast(tf.reduce_sum(losses * present, 1), tf.float64)

        _, current, total = tf.while_loop(
            lambda count, *_: count < controls.steps_per_epoch, step, (0, current, tf.zeros_like(progress.loss))
        )
        loss = total / tf.cast(controls.size, tf.float64)
        after = early_stopping(progress, loss, held_out_loss(current.parameters) if best else loss, controls)
        improved = (after.best < progress.best)[:, None, None]
        best = [tf.where(improved, new, old) for new, old in zip(current.parameters, best, strict=False)]
        return index + 1, current, best, after

    held = (variables, best_parameters)
    _, current, best, progress = tf.while_loop(
        lambda index, _, __, progress: (index < epochs) & tf.reduce_any(progress.active),
        epoch,
        (0, *tf.nest.map_structure(tf.convert_to_tensor, held), progress),
    )
    tf.nest.map_structure(lambda variable, value: variable.assign(value), held, (current, best))
    return progress


def with_penalty(gradients: Tensors, parameters: Tensors, penalty: tf.Tensor) -> Tensors:
    """Add the gradient of ½·penalty·‖weights‖². Column 0 holds the biases, which go free."""
    return [
        gradient + penalty * matrix * (1 - tf.one_hot(0, tf.shape(matrix)[2]))
        for gradient, matrix in zip(gradients, parameters, strict=True)
    ]


def early_stopping(before: Progress, loss: tf.Tensor, monitored: tf.Tensor, controls: Controls) -> Progress:
    """Keras's `EarlyStopping` after an epoch. A training loss that is not finite also stops."""
    improved = monitored < before.best - controls.min_delta
    epochs = before.epochs + 1
    wait = tf.where(improved, 0, before.wait + 1)
    active = (wait < controls.patience) & (epochs < controls.max_epochs) & tf.math.is_finite(loss)
    after = Progress(epochs, loss, tf.where(improved, monitored, before.best), wait, active)
    return tf.nest.map_structure(lambda new, old: tf.where(before.active, new, old), after, before)
