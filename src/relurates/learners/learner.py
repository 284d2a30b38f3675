"""The contract of a learner: from samples to predictors."""

import time
from abc import ABC
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from relurates.base.settings import Section
from relurates.learners.cost import Cost
from relurates.problems.problem import Predictor, Sample, Workload
from relurates.theory.slopes import regression_slope
from relurates.training.checkpoint import Checkpoint
from relurates.training.settings import CPU


@dataclass(frozen=True)
class Fit:
    """What a learner made of one sample."""

    predict: Predictor | None  # None if the fit came to nothing; `columns` then has a `status` and a `reason`
    columns: dict[str, Any] = field(default_factory=dict)  # the learner's own, for cells.csv
    model: Any = None  # for `Learner.save`


class Learner(Section, ABC):
    """A way to fit a sample, with its settings. A kind defines `fit`, or else `fit_stack`."""

    kinds_package = "relurates.learners.kinds"
    # The ending of the zip archive that `save` writes under `keep_models`, if the learner has one.
    model_suffix: ClassVar[str | None] = None

    def fit(self, sample: Sample) -> Fit:
        raise NotImplementedError(f"{type(self).__name__} should define `fit` or `fit_stack`")

    def fit_stack(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> Iterator[Fit]:
        """Yield a fit for each sample, in order. The samples differ only in their seed."""
        for sample in samples:
            started = time.perf_counter()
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
        return Cost(memory=memory, cpu_seconds=0.1 + 2e-8 * values)

    def program(self, workload: Workload) -> Hashable:
        """Equal for cells that share a compiled program; None if there is none."""
        return None

    def save(self, fit: Fit, scaling: np.ndarray | None, path: Path) -> None:
        """Write the model. `scaling` (2, d) is the factor and offset from the user's units to the sample's."""
        raise NotImplementedError(f"{type(self).__name__} has a `model_suffix`, and so should define `save`")


class Classifier(Learner):
    """A learner for the margin study. Its predictors give logits."""


class Regressor(Learner):
    """A learner for the regression study."""

    def theory(self, dim: int, smoothness: float | None, power: int) -> float:
        """The slope that its risk is held against: by default the minimax rate, which is the shallow network's."""
        return regression_slope("shallow", dim, smoothness, power)
