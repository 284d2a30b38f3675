"""Fit networks of one shape to samples of one size, by either way of stopping."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from relurates.base.seeding import generator
from relurates.learners.learner import Fit
from relurates.learners.network_start import Scaling, first_network
from relurates.learners.probabilities import from_logits
from relurates.networks.dense import Network
from relurates.problems.problem import Predictor, Sample
from relurates.training.checkpoint import Checkpoint
from relurates.training.dense import Start, fit_networks, on_device
from relurates.training.losses import objective_for
from relurates.training.program import Objective
from relurates.training.settings import Architecture, Training
from relurates.training.state import Outcome
from relurates.training.trainer import shuffles

# A handful of held-out rows can favour the very first epoch by chance, when the network has learnt nothing yet.
MIN_REFIT_STEPS = 300


def fit_side_by_side(
    samples: Sequence[Sample],
    checkpoints: Sequence[Checkpoint],
    width: int,
    widths: tuple[int, ...],
    shape: Architecture,
    training: Training,
) -> Iterator[Fit]:
    size = len(samples[0].y)
    classes = samples[0].classes
    held_out = min(size - 1, math.ceil(training.held_out * size))
    objective = objective_for(training.loss, classes, shape.activation)
    scalings = [
        Scaling.of(sample.x, shape.standardise == "jointly") if shape.standardise else None for sample in samples
    ]
    starts = [
        start_of(sample.but(x=scaling(sample.x)) if scaling else sample, checkpoint, widths, shape, held_out)
        for sample, scaling, checkpoint in zip(samples, scalings, checkpoints, strict=True)
    ]
    fits = fit_networks(starts, objective, training)
    for sample, scaling, start, (network, outcome) in zip(samples, scalings, starts, fits, strict=True):
        columns = {"width": width, "status": outcome.status, "epochs": outcome.epochs, "seconds": outcome.seconds}
        if held_out and outcome.status != "diverged":
            network, outcome = refit(start, sample.axes, objective, training, outcome.best_epoch)
            columns |= {"seconds": columns["seconds"] + outcome.seconds, "refit_epochs": outcome.epochs}  # type: ignore[operator]
        if outcome.status == "diverged":
            reason = f"the loss or a weight was not finite after epoch {outcome.epochs}"
            yield Fit(None, columns | {"status": "diverged", "reason": reason})
        else:
            if scaling:
                scaling.fold_into(network)
            adjust_outputs(network, sample)
            predict = on_device(network)
            probabilities = partial(probabilities_of, predict) if classes else None
            yield Fit(predict, columns | {"train_loss": outcome.loss}, (network, classes), probabilities)


def probabilities_of(logits: Predictor, x: np.ndarray) -> np.ndarray:
    return from_logits(logits(x))


def refit(
    first: Start, axes: tuple[float, ...], objective: Objective, training: Training, best_epoch: int
) -> tuple[Network, Outcome]:
    """Train again on the whole sample, for as many epochs as were best on the held-out rows."""
    size = len(first.y)
    least = math.ceil(MIN_REFIT_STEPS / math.ceil(size / training.batch_size))
    epochs = min(training.max_epochs, max(least, best_epoch))
    fixed = training.model_copy(update={"max_epochs": epochs, "patience": epochs})
    assert first.checkpoint
    checkpoint = replace(first.checkpoint, path=first.checkpoint.path.with_suffix(".refit.npz"))
    start = replace(first, orders=shuffles(size, generator("order", *axes)), checkpoint=checkpoint, held_out=0)
    return next(fit_networks([start], objective, fixed))


def start_of(
    sample: Sample, checkpoint: Checkpoint, widths: tuple[int, ...], shape: Architecture, held_out: int
) -> Start:
    """A sample's last rows are held out: random ones, other subjects' or the latest, as its split has it."""
    network = partial(first_network, widths, shape, sample.x, sample.axes)
    orders = shuffles(len(sample.y) - held_out, generator("order", *sample.axes))
    y = sample.y if sample.classes else (sample.y - sample.y.mean()) / (sample.y.std() or 1)
    return Start(network, sample.x, y, orders, checkpoint, held_out)


def adjust_outputs(network: Network, sample: Sample) -> None:
    """Give a regression the label's own units. For the balanced error, take the classes' shares out of the logits."""
    if not sample.classes:
        spread = sample.y.std() or 1
        network.weights[-1] *= spread
        network.biases[-1][:] = network.biases[-1] * spread + sample.y.mean()
    elif sample.is_balanced:
        counts = np.bincount(sample.y, minlength=sample.classes)
        # A class that the sample lacks must not be favoured.
        log_shares = np.log(np.where(counts > 0, counts, counts.max()))
        network.biases[-1] -= log_shares if sample.classes > 2 else log_shares[1] - log_shares[0]
