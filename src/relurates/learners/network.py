"""The margin paper's dense ReLU network, trained by Adam (§2.1.2). TensorFlow is imported on use."""

import math
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from relurates.base.seeding import generator
from relurates.learners.cost import Cost
from relurates.learners.learner import Classifier, Fit
from relurates.learners.network_cost import network_cost
from relurates.networks.dense import Network
from relurates.problems.problem import Sample, Workload
from relurates.training.checkpoint import Checkpoint
from relurates.training.loading import start_trainer
from relurates.training.settings import Architecture, Training


class NetworkLearner(Classifier):
    """A network whose width follows n and the margin exponent."""

    kind: str = "network"
    model_suffix = ".keras"

    network: Architecture = Architecture()
    training: Training = Training()

    def width(self, size: int, margin_exponent: float | None) -> int:
        """N = ⌈n^(2/(γ+2))⌉, unless the config has another rule."""
        exponent = self.network.width_exponent
        if exponent is None:
            assert margin_exponent is not None
            exponent = 2 / (margin_exponent + 2)
        # Round-off must not push an exact power, such as 1000^(2/3), up to the next integer.
        return math.ceil(self.network.width_scale * size**exponent * (1 - 1e-12))

    def widths(self, dim: int, width: int) -> tuple[int, ...]:
        return dim, *(multiple * width for multiple in self.network.layers), 1

    def start(self, gpu: bool, stack_size: int) -> str:
        return start_trainer(gpu=gpu, stack_size=stack_size)

    def fit_stack(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> Iterator[Fit]:
        # Seeds differ in width only where it follows their measured exponent.
        widths = [self.width(len(sample.y), sample.margin_exponent) for sample in samples]
        fits = {}
        for width in set(widths):
            alike = [index for index, own in enumerate(widths) if own == width]
            fits[width] = self.train([samples[i] for i in alike], [checkpoints[i] for i in alike], width)
        for width in widths:
            yield next(fits[width])

    def train(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint], width: int) -> Iterator[Fit]:
        """Train networks of one width side by side."""
        from relurates.training.dense import Start, fit_networks, on_device
        from relurates.training.losses import CLASSIFICATION
        from relurates.training.trainer import shuffles

        starts = []
        for sample, checkpoint in zip(samples, checkpoints, strict=True):
            size, dim = sample.x.shape
            first_network = partial(random_network, self.widths(dim, width), sample.axes)
            orders = shuffles(size, generator("order", *sample.axes))
            starts.append(Start(first_network, sample.x, sample.y, orders, checkpoint))

        for network, outcome in fit_networks(starts, CLASSIFICATION[self.training.loss], self.training):
            columns = {"width": width, "status": outcome.status, "epochs": outcome.epochs, "seconds": outcome.seconds}
            if outcome.status == "diverged":
                reason = f"the loss or a weight was not finite after epoch {outcome.epochs}"
                yield Fit(None, columns | {"reason": reason})
            else:
                yield Fit(on_device(network), columns | {"train_loss": outcome.loss}, network)

    def save(self, fit: Fit, scaling: np.ndarray | None, path: Path) -> None:
        """A Keras model of the probability of class 1."""
        import keras

        model = fit.model.to_keras("sigmoid")
        if scaling is not None:
            # In float64, since a column can vary by far less than its size, as a time stamp does.
            rows = keras.Input(fit.model.widths[:1], dtype="float64")
            model = keras.Sequential([rows, keras.layers.Rescaling(*scaling, dtype="float64"), *model.layers])
        model.save(path)

    def cost(self, workload: Workload) -> Cost:
        width = self.width(workload.size, workload.margin_exponent)
        return network_cost(self.widths(workload.dim, width), width, workload, self.training)

    def program(self, workload: Workload) -> Hashable:
        width = self.width(workload.size, workload.margin_exponent)
        return self.widths(workload.dim, width), self.training.loss, self.training.batch_size


def random_network(widths: tuple[int, ...], axes: tuple[float, ...]) -> Network:
    return Network.glorot(widths, generator("start", *axes))
