"""The forward and backward pass of a stack of S dense networks.

A layer is one matrix (S, outputs, inputs). Unit 0 of every layer is the constant 1, so column 0 holds the biases.
Activations are (S, units, B): with the batch last, they fill a CPU's vector registers however narrow the layer is.
"""

from collections.abc import Callable
from typing import NamedTuple

import tensorflow as tf

from relurates.networks.activations import Activation

Tensors = list[tf.Tensor]

# With more parameters a network outgrows a CPU's cache, and a library's blocked products beat XLA's inline ones.
LARGE_NETWORK = 2**19


class Pass(NamedTuple):
    """What a forward pass gives."""

    outputs: tf.Tensor  # (S, B), or (S, outputs, B)
    activations: Tensors  # those that enter each layer
    sums: Tensors  # of each hidden layer, before its activation


def flip(tensor: tf.Tensor) -> tf.Tensor:
    return tf.transpose(tensor, (0, 2, 1))


def floor(matrix: tf.Tensor) -> tf.Tensor:
    """What each unit gives when it is off: 1 for the constant, whose own weights are zero, and 0 for the others."""
    return tf.one_hot(0, tf.shape(matrix)[1])[:, None]


def forward(matrices: Tensors, x: tf.Tensor, activation: Activation, has_many_outputs: bool) -> Pass:
    """From x (S, B, inputs)."""
    activations = [flip(x)]
    sums = []
    for matrix in matrices[:-1]:
        sums.append(matrix @ activations[-1])
        activations.append(activated(sums[-1], floor(matrix), activation))
    if has_many_outputs:
        return Pass(matrices[-1] @ activations[-1], activations, sums)
    return Pass(tf.reduce_sum(flip(matrices[-1]) * activations[-1], 1), activations, sums)


def activated(sums: tf.Tensor, floors: tf.Tensor, activation: Activation) -> tf.Tensor:
    if activation == "relu":
        return tf.maximum(sums, floors)
    function: Callable[[tf.Tensor], tf.Tensor] = getattr(tf.nn, activation)
    return function(sums) + floors


def before_activation(
    error: tf.Tensor, sums: tf.Tensor, units: tf.Tensor, floors: tf.Tensor, activation: Activation
) -> tf.Tensor:
    """Carry the `error` (S, B, units) of a layer's `units` back to its `sums`. None reaches the constant."""
    if activation == "relu":
        return tf.where(flip(units > floors), error, 0.0)
    [derivative] = tf.gradients(units, sums)
    return error * flip(derivative * (1 - floors))


def backward(matrices: Tensors, passed: Pass, slope: tf.Tensor, activation: Activation, large: bool) -> Tensors:
    """The gradient of each matrix, from the `slope` of the loss in the outputs.

    It is written out because XLA inlines a CPU product only if neither factor is marked as transposed, and automatic
    differentiation marks one in each. A `large` network marks them on purpose.
    """
    activations = passed.activations
    if slope.shape.rank == 3:
        gradients = [slope @ flip(activations[-1])]
        error = flip(slope) @ matrices[-1]  # (S, B, units)
    else:
        gradients = [tf.reduce_sum(slope[:, None] * activations[-1], 2)[:, None]]
        error = slope[:, :, None] * matrices[-1]
    layers = zip(matrices[:-1], activations[:-1], passed.sums, activations[1:], strict=True)
    for matrix, below, sums, above in reversed(list(layers)):
        error = before_activation(error, sums, above, floor(matrix), activation)
        if large:
            gradient = tf.matmul(error, flip(below), transpose_a=True)
            error = tf.matmul(flip(error), matrix, transpose_a=True)
        else:
            gradient = flip(error) @ flip(below)
            error = error @ matrix
        gradients.insert(0, gradient)
    return gradients
