"""One step of each optimiser, in Keras's form, for a stack of S networks.

`time` (S,) counts each network's steps from 1. A network stays where it is unless it `moves` (S,).
"""

import math
from typing import NamedTuple

import tensorflow as tf

from relurates.training.layers import Tensors


class Variables(NamedTuple):
    """The parameters and Adam's two moments. SGD keeps its velocity in the first, and has no second."""

    parameters: Tensors
    mean: Tensors
    square: Tensors


class Rule(NamedTuple):
    """The scalars of a step."""

    learning_rate: tf.Tensor
    decay_steps: tf.Tensor  # after which the rate has fallen to zero; infinite for a constant rate
    beta_1: tf.Tensor
    beta_2: tf.Tensor
    epsilon: tf.Tensor
    momentum: tf.Tensor


def scheduled_rate(time: tf.Tensor, rule: Rule) -> tf.Tensor:
    """Keras's `CosineDecay`."""
    return rule.learning_rate * ((1 + tf.cos(math.pi * (time - 1) / rule.decay_steps)) / 2)


def sgd_step(variables: Variables, gradients: Tensors, time: tf.Tensor, moves: tf.Tensor, rule: Rule) -> Variables:
    rate = scheduled_rate(time, rule)[:, None, None]
    share = tf.cast(moves, tf.float32)[:, None, None]
    velocities = [
        share * (rule.momentum * velocity - rate * gradient)
        for velocity, gradient in zip(variables.mean, gradients, strict=True)
    ]
    parameters = [weights + velocity for weights, velocity in zip(variables.parameters, velocities, strict=True)]
    return variables._replace(parameters=parameters, mean=velocities)


def adam_step(variables: Variables, gradients: Tensors, time: tf.Tensor, moves: tf.Tensor, rule: Rule) -> Variables:
    rate = scheduled_rate(time, rule) * tf.sqrt(1 - rule.beta_2**time) / (1 - rule.beta_1**time)
    rate = tf.where(moves, rate, 0.0)[:, None, None]
    updated = [adam_layer(*layer, rate, rule) for layer in zip(*variables, gradients, strict=True)]
    return Variables(*map(list, zip(*updated, strict=True)))


def adam_layer(
    weights: tf.Tensor, mean: tf.Tensor, square: tf.Tensor, gradient: tf.Tensor, rate: tf.Tensor, rule: Rule
) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """One layer's next weights and moments.

    Each moment is written in two equal forms. XLA computes the three results in one pass over memory only if none
    of them reads another, and it would notice if the step used the same form.
    """
    beta_1, beta_2 = rule.beta_1, rule.beta_2
    next_mean = mean + (gradient - mean) * (1 - beta_1)
    next_square = square + (gradient * gradient - square) * (1 - beta_2)

    step_mean = beta_1 * mean + (1 - beta_1) * gradient
    step_square = beta_2 * square + (1 - beta_2) * gradient * gradient
    next_weights = weights - step_mean * rate / (tf.sqrt(step_square) + rule.epsilon)
    return next_weights, next_mean, next_square


STEPS = {"adam": adam_step, "sgd": sgd_step}
