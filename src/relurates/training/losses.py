"""What a network minimises."""

from collections.abc import Callable
from functools import cache

import tensorflow as tf

from relurates.networks.activations import Activation
from relurates.training.program import Objective

# Each is a function of the margin log(p/(1 − p)), where p is the probability given to the right class. They are
# the paper's φ = 2(1 − p), cross-entropy and (1 − p)². Written in the margin, they keep their precision as p nears 1.
MARGIN_LOSSES: dict[str, Callable[[tf.Tensor], tf.Tensor]] = {
    "hinge": lambda margin: 2 * tf.sigmoid(-margin),
    "logistic": lambda margin: tf.nn.softplus(-margin),
    "squared": lambda margin: tf.sigmoid(-margin) ** 2,
}


@cache
def objective_for(loss: str, classes: int, activation: Activation = "relu") -> Objective:
    """Two classes have one logit, and more have one each, under a softmax. No classes means the squared error."""

    def losses(outputs: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
        if not classes:
            return (outputs - y) ** 2
        margin = (2 * y - 1) * outputs if classes == 2 else softmax_margin(outputs, y)
        return MARGIN_LOSSES[loss](margin)

    return Objective(losses, has_many_outputs=classes > 2, activation=activation)


def softmax_margin(logits: tf.Tensor, y: tf.Tensor) -> tf.Tensor:
    """From logits (S, classes, B) and class numbers (S, B)."""
    is_right = tf.cast(tf.range(tf.shape(logits)[1]), tf.float32)[:, None] == y[:, None]
    right = tf.reduce_sum(tf.where(is_right, logits, 0.0), 1)
    return right - tf.reduce_logsumexp(tf.where(is_right, -1e30, logits), 1)
