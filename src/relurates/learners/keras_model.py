"""Train a user's compiled Keras model on a sample."""

import math
import time
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.learners.fit_options import FitOptions
from relurates.learners.learner import Fit
from relurates.learners.probabilities import from_logits
from relurates.problems.problem import Sample

PREDICTED_AT_ONCE = 512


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
    loss = loss_name(model.loss)
    x = shaped(sample.x, model)
    rows = tf.data.Dataset.from_tensor_slices((x, targets(sample, loss), weights(sample)))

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
    gives_logits = "hinge" in loss or takes_logits(model.loss)
    predict = predictor(model, sample.classes, threshold=0 if gives_logits else 0.5)

    def probabilities(points: np.ndarray) -> np.ndarray:
        outputs = predict(points)
        if gives_logits:
            return from_logits(outputs)
        return outputs if outputs.ndim == 2 else np.column_stack([0.5 - outputs, 0.5 + outputs])

    columns |= {"status": status, "train_loss": losses[-1]}
    return Fit(predict, columns, model, probabilities if sample.classes else None)


def loss_name(loss: Any) -> str:
    """Keras takes a loss as its name, as an object or as a function."""
    if isinstance(loss, str):
        return loss.lower()
    return (getattr(loss, "name", None) or loss.__name__).lower()


def takes_logits(loss: Any) -> bool:
    """Some of Keras's losses have the attribute, and others say it only in their config."""
    config = loss.get_config() if isinstance(loss, keras.losses.Loss) else {}
    return bool(getattr(loss, "from_logits", config.get("from_logits")))


def shaped(x: np.ndarray, model: Any) -> np.ndarray:
    """Points (n, d) in the shape of the model's input, such as 28 × 28 × 1."""
    shape = getattr(model, "input_shape", None) if model.built else None
    if shape and None not in shape[1:]:
        if math.prod(shape[1:]) != x.shape[1]:
            raise InputError(f"the model takes {shape[1:]}, but a point has {x.shape[1]} inputs. Use `build(dim)`.")
        x = x.reshape(-1, *shape[1:])
    return np.ascontiguousarray(x, np.float32)


def targets(sample: Sample, loss: str) -> np.ndarray:
    if "categorical" in loss and "sparse" not in loss:
        return keras.utils.to_categorical(sample.y, sample.classes)
    return sample.y.astype(np.float32)[:, None]


def weights(sample: Sample) -> np.ndarray:
    if not sample.is_balanced:
        return np.ones(len(sample.y), np.float32)
    _, index, counts = np.unique(sample.y, return_inverse=True, return_counts=True)
    return (len(index) / len(counts) / counts[index]).astype(np.float32)


def predictor(model: Any, classes: int, threshold: float) -> Callable[[np.ndarray], np.ndarray]:
    def predict(x: np.ndarray) -> np.ndarray:
        chunks = np.split(shaped(x, model), range(PREDICTED_AT_ONCE, len(x), PREDICTED_AT_ONCE))
        outputs = np.concatenate([model.predict_on_batch(chunk) for chunk in chunks]).reshape(len(x), -1)
        has_one_output = outputs.shape[1] == 1 and classes <= 2
        if not (has_one_output or outputs.shape[1] == classes):
            raise InputError(f"the model has {outputs.shape[1]} outputs, which does not suit {classes or 'no'} classes")
        if outputs.shape[1] > 1:
            return outputs
        return outputs[:, 0] - threshold if classes else outputs[:, 0]

    return predict
