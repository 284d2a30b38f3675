"""Epochs of Adam with early stopping, as one XLA program.

Every tensor has a leading axis over the S networks of a stack. They share a shape and nothing else.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from relurates.training.layers import Tensors, backward, forward


class Objective(NamedTuple):
    """What is minimised."""

    loss: Callable[[tf.Tensor, tf.Tensor], tf.Tensor]  # outputs (S, B), y (S, B) -> (S, B)
    project: Callable[[Tensors, tf.Tensor], Tensors] | None = None  # parameters, bound -> parameters


class Progress(NamedTuple):
    """How far each network is, each field of shape (S,)."""

    epochs: tf.Tensor
    loss: tf.Tensor  # mean over the last epoch
    best: tf.Tensor
    wait: tf.Tensor  # epochs since the best
    active: tf.Tensor


class Controls(NamedTuple):
    """Scalars that change from cell to cell. As tensors they do not cause another compilation."""

    learning_rate: tf.Tensor
    beta_1: tf.Tensor
    beta_2: tf.Tensor
    epsilon: tf.Tensor
    min_delta: tf.Tensor
    patience: tf.Tensor
    max_epochs: tf.Tensor
    size: tf.Tensor
    steps_per_epoch: tf.Tensor
    bound: tf.Tensor


class Adam(NamedTuple):
    """The parameters and their two moments."""

    parameters: Tensors
    mean: Tensors
    square: Tensors


@tf.function(jit_compile=True, autograph=False)
def run_epochs(
    objective: Objective,
    large: bool,
    variables: Adam,
    progress: Progress,
    x: tf.Variable,
    y: tf.Variable,
    batches: tf.Tensor,
    epochs: tf.Tensor,
    controls: Controls,
) -> Progress:
    """Train `variables` in place for `epochs` epochs, or until every network has stopped.

    `batches` (steps, S, B) holds the rows of x (rows, d) and y (rows,) for each step; -1 pads a short batch.
    """
    points = x.value()
    labels = y.value()

    def epoch(index: tf.Tensor, adam: Adam, progress: Progress) -> tuple:
        steps_before = tf.cast(progress.epochs, tf.float32) * tf.cast(controls.steps_per_epoch, tf.float32)

        def step(count: tf.Tensor, adam: Adam, total: tf.Tensor) -> tuple:
            rows = tf.gather(batches, index * controls.steps_per_epoch + count)
            present = tf.cast(rows >= 0, tf.float32)
            rows = tf.maximum(rows, 0)
            outputs, activations = forward(adam.parameters, tf.gather(points, rows))
            losses = objective.loss(tf.ensure_shape(outputs, rows.shape), tf.gather(labels, rows))
            [slope] = tf.gradients(losses, outputs, present / tf.reduce_sum(present, 1, keepdims=True))
            gradients = backward(adam.parameters, activations, slope, large)
            time = steps_before + tf.cast(count + 1, tf.float32)
            adam = adam_step(adam, gradients, time, progress.active, controls)
            if objective.project:
                adam = adam._replace(parameters=objective.project(adam.parameters, controls.bound))
            return count + 1, adam, total + tf.cast(tf.reduce_sum(losses * present, 1), tf.float64)

        _, adam, total = tf.while_loop(
            lambda count, *_: count < controls.steps_per_epoch, step, (0, adam, tf.zeros_like(progress.loss))
        )
        return index + 1, adam, early_stopping(progress, total / tf.cast(controls.size, tf.float64), controls)

    _, adam, progress = tf.while_loop(
        lambda index, _, progress: (index < epochs) & tf.reduce_any(progress.active),
        epoch,
        (0, tf.nest.map_structure(tf.convert_to_tensor, variables), progress),
    )
    tf.nest.map_structure(lambda variable, value: variable.assign(value), variables, adam)
    return progress


def adam_step(adam: Adam, gradients: Tensors, time: tf.Tensor, active: tf.Tensor, controls: Controls) -> Adam:
    """Keras's form of the update. A network that has stopped takes steps of length zero."""
    beta_1, beta_2 = controls.beta_1, controls.beta_2
    rate = controls.learning_rate * tf.sqrt(1 - beta_2**time) / (1 - beta_1**time)
    # Reading the first layer's gradient orders every update after the whole backward pass. XLA then
    # overwrites the weights in place, where it would otherwise copy them at each step.
    rate = tf.where(active & tf.math.is_finite(gradients[0][:, 0, 0]), rate, 0.0)
    mean = [m + (g - m) * (1 - beta_1) for m, g in zip(adam.mean, gradients, strict=True)]
    square = [v + (g * g - v) * (1 - beta_2) for v, g in zip(adam.square, gradients, strict=True)]
    parameters = [
        p - m * rate[:, None, None] / (tf.sqrt(v) + controls.epsilon)
        for p, m, v in zip(adam.parameters, mean, square, strict=True)
    ]
    return Adam(parameters, mean, square)


def early_stopping(before: Progress, loss: tf.Tensor, controls: Controls) -> Progress:
    """Keras's `EarlyStopping(monitor="loss")` after an epoch. A loss that is not finite also stops."""
    improved = loss < before.best - controls.min_delta
    epochs = before.epochs + 1
    wait = tf.where(improved, 0, before.wait + 1)
    active = (wait < controls.patience) & (epochs < controls.max_epochs) & tf.math.is_finite(loss)
    after = Progress(epochs, loss, tf.where(improved, loss, before.best), wait, active)
    return tf.nest.map_structure(lambda new, old: tf.where(before.active, new, old), after, before)
