"""The contract of a learner: from samples to predictors."""

import inspect
import time
from abc import ABC
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from relurates.base.settings import Section
from relurates.learners.cost import Cost
from relurates.problems.data_file import DataFile
from relurates.problems.problem import Fit, Sample, Workload
from relurates.theory.slopes import regression_slope
from relurates.training.checkpoint import Checkpoint
from relurates.training.memo import remembering
from relurates.training.settings import CPU


class Learner(Section, ABC):
    """A way to fit a sample, with its settings. A kind defines `fit`, or else `fit_stack`."""

    kinds_package = "relurates.learners.kinds"

    @property
    def model_suffix(self) -> str | None:
        """The ending of the file that `save` writes under `keep_models`, if the learner has one."""
        return None

    @property
    def description(self) -> str:
        """What the report says that it is."""
        keys = self.model_dump(mode="json", exclude_defaults=True, exclude={"kind"})
        text = " ".join((inspect.getdoc(type(self)) or "").split())
        return " ".join([text, ", ".join(f"{key}: {value}" for key, value in keys.items())]).strip()

    def description_for(self, classes: int) -> str:
        """The same on a label with so many classes, or with none."""
        return self.description

    @property
    def needs_exponent(self) -> bool:
        """Whether it uses a sample's `margin_exponent`, which an unfiltered table has only if it is asked for."""
        return False

    @property
    def process(self) -> str:
        """Learners share a job only if this is equal."""
        return "plain"

    def files(self, workload: Workload) -> list[DataFile]:
        """The user's files that the config names for it. This is called once, when the run is planned."""
        return []

    def fit(self, sample: Sample) -> Fit:
        raise NotImplementedError(f"{type(self).__name__} should define `fit` or `fit_stack`")

    def fit_stack(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> Iterator[Fit]:
        """Yield a fit for each sample, in order. The samples differ only in their seed."""
        for sample, checkpoint in zip(samples, checkpoints, strict=True):
            started = time.perf_counter()
            with remembering(checkpoint):
                fit = self.fit(sample)
            seconds = time.perf_counter() - started
            yield replace(fit, columns={"status": "fitted", "seconds": seconds} | fit.columns)

    def start(self, gpu: bool, stack_size: int) -> str:
        """Load what the fits need, before the first is timed. Returns the name of the device that they will use."""
        return CPU

    def cost(self, workload: Workload) -> Cost:
        """By default, that of a few passes over the data."""
        values = (workload.size + workload.test_points) * workload.dim
        memory = 32 * workload.size * workload.dim + workload.pool_bytes + 200 * 10**6
        return Cost(memory=memory, cpu_seconds=0.02 + 2e-8 * values)

    def program(self, workload: Workload) -> Hashable:
        """Equal for cells that share a compiled program; None if there is none."""
        return None

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        """Write the model. For a table, `encoder` is the fitted transformer from its rows to the sample's points."""
        raise NotImplementedError(f"{type(self).__name__} has a `model_suffix`, and so should define `save`")


class Classifier(Learner):
    """A learner of classes. `Predictor` says what its predictions are."""


class Regressor(Learner):
    """A learner of numbers."""

    def theory(self, dim: int, smoothness: float | None, power: int) -> float:
        """The slope that its risk is held against: by default the minimax rate, which is the shallow network's."""
        return regression_slope("shallow", dim, smoothness, power)
