"""A dense network in the compiled trainer (margin paper, §2.1.2). TensorFlow is imported on use."""

import math
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import Any

from relurates.learners.cost import Cost
from relurates.learners.learner import Classifier, Fit, Regressor
from relurates.learners.network_cost import network_cost
from relurates.problems.problem import NATURAL_EXPONENT, Sample, Workload
from relurates.training.checkpoint import Checkpoint
from relurates.training.loading import start_trainer
from relurates.training.padding import padded
from relurates.training.settings import Architecture, Training


class NetworkLearner(Classifier, Regressor):
    """A network whose width may follow n and the margin exponent."""

    kind: str = "network"

    network: Architecture = Architecture()
    training: Training = Training()

    @property
    def model_suffix(self) -> str:
        return ".keras"

    @property
    def description(self) -> str:
        training = self.training
        widths = ", ".join(f"{multiple}N" for multiple in self.network.layers)
        exponent = "2/(γ+2)" if self.needs_exponent else f"{self.network.width_exponent:g}"
        rule = f"{self.network.width_scale:g}" + (f"·n^({exponent})" if self.network.width_exponent != 0 else "")
        watched = f"the loss on {training.held_out:.0%} of the sample" if training.held_out else "the training loss"
        activation = "ReLU" if self.network.activation == "relu" else self.network.activation
        inputs = ", on standardised inputs" if self.network.standardise else ""
        optimiser = "Adam" if training.optimiser == "adam" else f"SGD with the momentum {training.momentum:g}"
        decay = " and falling" if training.schedule == "cosine" else ""
        return (
            f"A {activation} network of widths {widths} with N = {rule}{inputs}. {optimiser} at "
            f"{training.learning_rate:g}{decay} with the penalty {training.penalty:g}, stopped by {watched} with "
            f"patience {training.patience}."
        )

    @property
    def needs_exponent(self) -> bool:
        return self.network.width_exponent is None

    def width(self, size: int, margin_exponent: float | None) -> int:
        """N = ⌈n^(2/(γ+2))⌉, unless the config has another rule."""
        exponent = self.network.width_exponent
        if exponent is None:
            exponent = 2 / ((margin_exponent or NATURAL_EXPONENT) + 2)
        # Round-off must not push an exact power, such as 1000^(2/3), up to the next integer.
        return math.ceil(self.network.width_scale * size**exponent * (1 - 1e-12))

    def widths(self, dim: int, width: int, classes: int = 2) -> tuple[int, ...]:
        outputs = classes if classes > 2 else 1
        return dim, *(multiple * width for multiple in self.network.layers), outputs

    def start(self, gpu: bool, stack_size: int) -> str:
        return start_trainer(gpu=gpu, stack_size=stack_size)

    def fit_stack(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> Iterator[Fit]:
        from relurates.learners.network_training import fit_side_by_side

        # Seeds differ in shape where the width follows their measured exponent, or their tables' encodings differ.
        # Equal numbers of subjects differ in their rows.
        shapes = []
        for sample in samples:
            width = self.width(len(sample.y), sample.margin_exponent)
            shapes.append((width, self.widths(sample.x.shape[1], width, sample.classes), len(sample.y)))
        fits = {}
        for shape in set(shapes):
            alike = [index for index, own in enumerate(shapes) if own == shape]
            own_samples = [samples[index] for index in alike]
            own_checkpoints = [checkpoints[index] for index in alike]
            fits[shape] = fit_side_by_side(own_samples, own_checkpoints, *shape[:2], self.network, self.training)
        for shape in shapes:
            yield next(fits[shape])

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        """A Keras model of the probability of class 1, of each of several classes, or of the label itself."""
        network, classes = fit.model
        activation = "sigmoid" if classes == 2 else "softmax"
        model = network.to_keras(activation if classes else None)
        if encoder:
            from relurates.data.encoders.keras_encoder import with_encoder

            model = with_encoder(model, encoder)
        model.save(path)

    def cost(self, workload: Workload) -> Cost:
        width = self.width(workload.size, workload.margin_exponent)
        return network_cost(self.widths(workload.dim, width, workload.classes), width, workload, self.training)

    def program(self, workload: Workload) -> Hashable:
        widths = self.widths(workload.dim, self.width(workload.size, workload.margin_exponent), workload.classes)
        lengths = (*map(padded, widths[:-1]), widths[-1])
        training = self.training
        choices = (training.loss, training.optimiser, training.batch_size, training.held_out > 0)
        return lengths, self.network.activation, *choices

    @property
    def process(self) -> str:
        return "trainer"
