"""What a Keras model's outputs mean, and which targets its loss takes."""

import math
import re
from dataclasses import dataclass
from typing import Any, Self

import keras
import numpy as np
import tensorflow as tf

from relurates.base.errors import InputError
from relurates.learners.probabilities import from_logits, from_shares

# TensorFlow's operations that leave the values of an activation as they are.
KEEP_VALUES = ("Identity", "Reshape", "Squeeze", "ExpandDims", "Cast")
# The losses that compare a point's outputs with each other, without the underscores in their names.
NEEDS_ALL_CLASSES = re.compile(r"categorical(focal)?crossentropy|kldivergence|cosinesimilarity")


@dataclass(frozen=True)
class Head:
    """The end of a model."""

    classes: int
    is_one_hot: bool = False  # whether the targets are
    gives_logits: bool = False

    @classmethod
    def of(cls, model: Any, points: np.ndarray, classes: int) -> Self:
        """Go by the number of outputs, then by the last activation, and then by the loss."""
        width = output_width(model, points, classes)
        activation = last_operation(model, points)
        if width == 1 and activation == "Softmax":
            raise InputError("the model ends in a softmax over one output, which is always 1")
        if not classes:
            return cls(classes)
        loss = only_loss(model)
        if width == 1 and NEEDS_ALL_CLASSES.search(loss_name(loss)):
            raise InputError("the model has one output, and its loss needs one for each class")
        is_one_hot = width > 1 and takes_one_hot(loss, classes)
        if activation in ("Sigmoid", "Softmax"):
            return cls(classes, is_one_hot)
        first_class = cls(classes, is_one_hot).targets(np.zeros(1))
        is_logit = (
            activation == "LogSoftmax" or "hinge" in loss_name(loss) or rewards_negatives(loss, first_class, width)
        )
        return cls(classes, is_one_hot, is_logit)

    def targets(self, y: np.ndarray) -> np.ndarray:
        return keras.utils.to_categorical(y, self.classes) if self.is_one_hot else y.astype(np.float32)[:, None]

    def predictions(self, outputs: np.ndarray) -> np.ndarray:
        """As a `Predictor` gives them."""
        if outputs.shape[1] > 1:
            return outputs
        return outputs[:, 0] - 0.5 if self.classes and not self.gives_logits else outputs[:, 0]

    def probabilities(self, outputs: np.ndarray) -> np.ndarray:
        if self.gives_logits:
            return from_logits(self.predictions(outputs))
        return from_shares(outputs if outputs.shape[1] > 1 else np.hstack([1 - outputs, outputs]))


def output_width(model: Any, points: np.ndarray, classes: int) -> int:
    outputs = keras.tree.flatten(model(points, training=False))
    if len(outputs) > 1:
        raise InputError(f"the model gives {len(outputs)} tensors, and should give one")
    width = math.prod(outputs[0].shape[1:])
    if not (width == classes or (width == 1 and classes <= 2)):
        raise InputError(f"the model has {width} outputs, which does not suit {classes or 'no'} classes")
    return width


def last_operation(model: Any, points: np.ndarray) -> str:
    """From the graph, as Keras's own losses read it. That holds for a layer, a function and a subclass alike."""
    traced = tf.function(lambda x: model(x, training=False), autograph=False).get_concrete_function(points)
    operation = traced.outputs[0].op
    while operation.type in KEEP_VALUES:
        operation = operation.inputs[0].op
    return operation.type


def only_loss(model: Any) -> Any:
    """Keras takes a loss as its name, as an object or as a function, and also in a list or a dict."""
    return keras.losses.get(keras.tree.flatten(model.loss)[0])


def loss_name(loss: Any) -> str:
    return getattr(loss, "__name__", type(loss).__name__).lower().replace("_", "")


def takes_one_hot(loss: Any, classes: int) -> bool:
    """Whether right outputs cost less than wrong ones under such targets. A sparse loss refuses their shape."""
    targets = np.eye(classes)[np.arange(classes + 1) % classes]
    right = 0.9 * targets + 0.1 / classes
    return cost(loss, targets, right) < cost(loss, targets, np.roll(right, 1, axis=1))


def rewards_negatives(loss: Any, first_class: np.ndarray, width: int) -> bool:
    """Whether the output for a wrong class costs less at -1 than at 0. A logit does, and a probability does not."""
    at_zero = np.zeros((1, width))
    at_minus_one = np.full((1, width), -1.0)
    if width > 1:
        at_zero[0, 0] = at_minus_one[0, 0] = 0.5
    return cost(loss, first_class, at_minus_one) < cost(loss, first_class, at_zero)


def cost(loss: Any, targets: np.ndarray, outputs: np.ndarray) -> float:
    """NaN if the loss does not take these."""
    try:
        return float(np.mean(loss(tf.constant(targets, "float32"), tf.constant(outputs, "float32"))))
    except Exception:
        return math.nan
