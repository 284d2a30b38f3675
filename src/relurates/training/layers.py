"""The forward and backward pass of a stack of S dense ReLU networks.

A layer is one matrix (S, outputs, inputs). Unit 0 of every layer is the constant 1, so column 0 holds the biases.
Activations are (S, units, B): with the batch last, they fill a CPU's vector registers however narrow the layer is.
"""

import tensorflow as tf

Tensors = list[tf.Tensor]

# With more parameters a network outgrows a CPU's cache, and a library's blocked products beat XLA's inline ones.
LARGE_NETWORK = 2**19


def flip(tensor: tf.Tensor) -> tf.Tensor:
    return tf.transpose(tensor, (0, 2, 1))


def floor(matrix: tf.Tensor) -> tf.Tensor:
    """What each unit gives when it is off: 1 for the constant, whose own weights are zero, and 0 for a ReLU."""
    return tf.one_hot(0, tf.shape(matrix)[1])[:, None]


def forward(matrices: Tensors, x: tf.Tensor, has_many_outputs: bool = False) -> tuple[tf.Tensor, Tensors]:
    """Map x (S, B, inputs) to the outputs, (S, B) or (S, outputs, B), and the activations that enter each layer."""
    activations = [flip(x)]
    for matrix in matrices[:-1]:
        activations.append(tf.maximum(matrix @ activations[-1], floor(matrix)))
    if has_many_outputs:
        return matrices[-1] @ activations[-1], activations
    return tf.reduce_sum(flip(matrices[-1]) * activations[-1], 1), activations


def backward(matrices: Tensors, activations: Tensors, slope: tf.Tensor, large: bool) -> Tensors:
    """The gradient of each matrix, from the `slope` of the loss in the outputs.

    It is written out because XLA inlines a CPU product only if neither factor is marked as transposed, and automatic
    differentiation marks one in each. A `large` network marks them on purpose.
    """
    if slope.shape.rank == 3:
        gradients = [slope @ flip(activations[-1])]
        error = flip(slope) @ matrices[-1]  # (S, B, units)
    else:
        gradients = [tf.reduce_sum(slope[:, None] * activations[-1], 2)[:, None]]
        error = slope[:, :, None] * matrices[-1]
    for matrix, below, above in reversed(list(zip(matrices[:-1], activations[:-1], activations[1:], strict=True))):
        error = tf.where(flip(above > floor(matrix)), error, 0.0)
        if large:
            gradient = tf.matmul(error, flip(below), transpose_a=True)
            error = tf.matmul(flip(error), matrix, transpose_a=True)
        else:
            gradient = flip(error) @ flip(below)
            error = error @ matrix
        gradients.insert(0, gradient)
    return gradients
