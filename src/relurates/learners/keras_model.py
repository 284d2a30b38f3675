"""Train a user's compiled Keras model on a sample."""

import math
import time
from collections.abc import Callable
from typing import Any
from weakref import WeakValueDictionary

import keras
import numpy as np
import tensorflow as tf

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.learners.fit_options import FitOptions
from relurates.learners.keras_head import Head
from relurates.learners.learner import Fit
from relurates.learners.outputs import as_rows
from relurates.problems.problem import Sample

PREDICTED_AT_ONCE = 512
# The weights that this process has trained and that still exist, by their `id`.
TRAINED: WeakValueDictionary[int, Any] = WeakValueDictionary()


def fit_keras(
    build: Callable[[], Any],
    sample: Sample,
    settings: FitOptions,
) -> Fit:
    """Stop by the loss on the `held_out` share of the sample, and keep the best weights. With 0, run all epochs."""
    started = time.perf_counter()
    keras.backend.clear_session()
    keras.utils.set_random_seed(int(generator("keras", *sample.axes).integers(2**31)))
    model = build()
    if not model.compiled:
        raise InputError("build() should return a Keras model that is compiled")
    x = shaped(sample.x, model)
    head = Head.of(model, x[:2], sample.classes)
    claim_weights(model)
    rows = tf.data.Dataset.from_tensor_slices((x, head.targets(sample.y), weights(sample)))

    size = len(x) - min(len(x) - 1, math.ceil(settings.held_out * len(x)))
    # Given arrays, Keras 3.16 repeats one batch order in every epoch.
    training = rows.take(size).cache().shuffle(size).batch(settings.batch_size)
    validation = rows.skip(size).cache().batch(PREDICTED_AT_ONCE) if size < len(x) else None
    stopping = keras.callbacks.EarlyStopping(patience=settings.patience, restore_best_weights=True)
    callbacks = [keras.callbacks.TerminateOnNaN(), *([stopping] if size < len(x) else [])]
    options = {"epochs": settings.epochs, "callbacks": callbacks, "shuffle": False, "verbose": 0}
    losses = model.fit(training, validation_data=validation, **options).history["loss"]

    columns: dict[str, Any] = {"epochs": len(losses), "seconds": time.perf_counter() - started}
    if not math.isfinite(losses[-1]):
        return Fit(None, columns | {"status": "diverged", "reason": f"the loss was not finite in epoch {len(losses)}"})
    status = "converged" if stopping.stopped_epoch else "max_epochs"
    columns |= {"status": status, "train_loss": losses[-1]}

    def predict(points: np.ndarray) -> np.ndarray:
        return head.predictions(outputs_of(model, points))

    def probabilities(points: np.ndarray) -> np.ndarray:
        return head.probabilities(outputs_of(model, points))

    return Fit(predict, columns, model, probabilities if sample.classes else None)


def claim_weights(model: Any) -> None:
    """Refuse weights that another fit has trained. A copy would either lose pretrained weights or ignore the seed."""
    if any(id(weight) in TRAINED for weight in model.weights):
        raise InputError(
            "build() returned a Keras model with weights that an earlier fit has trained. "
            "Make the model and all its trainable layers inside build()."
        )
    TRAINED.update({id(weight): weight for weight in model.trainable_weights})


def shaped(x: np.ndarray, model: Any) -> np.ndarray:
    """Points (n, d) in the shape of the model's input, such as 28 × 28 × 1."""
    shape = getattr(model, "input_shape", None) if model.built else None
    if shape and None not in shape[1:]:
        if math.prod(shape[1:]) != x.shape[1]:
            raise InputError(f"the model takes {shape[1:]}, but a point has {x.shape[1]} inputs. Use `build(dim)`.")
        x = x.reshape(-1, *shape[1:])
    return np.ascontiguousarray(x, np.float32)


def weights(sample: Sample) -> np.ndarray:
    if not sample.is_balanced:
        return np.ones(len(sample.y), np.float32)
    _, index, counts = np.unique(sample.y, return_inverse=True, return_counts=True)
    return (len(index) / len(counts) / counts[index]).astype(np.float32)


def outputs_of(model: Any, x: np.ndarray) -> np.ndarray:
    chunks = np.split(shaped(x, model), range(PREDICTED_AT_ONCE, len(x), PREDICTED_AT_ONCE))
    outputs = np.concatenate([model.predict_on_batch(chunk) for chunk in chunks])
    return as_rows(outputs, len(x))
