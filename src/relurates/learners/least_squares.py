"""What the learners of the ReLU^k paper's §4 share. Each wraps one of `relurates.estimators`."""

import importlib
from abc import abstractmethod
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.imports import importing
from relurates.base.settings import Positive
from relurates.learners.cost import Cost
from relurates.learners.learner import Fit, Regressor
from relurates.learners.scikit import save_estimator
from relurates.problems.problem import Sample, Workload

NORM_SCALES = (8.0, 32.0, 128.0)
# The fitted attributes that go into cells.csv, as far as an estimator has them.
RECORDED = (
    "width",
    "neurons",
    "depth",
    "norm",
    "norm_bound",
    "certified",
    "duality_gap",
    "rademacher_bound",
    "start_loss",
)


class LeastSquares(Regressor):
    """Least squares over a class of networks. Its keys are arguments of its estimator."""

    truncation: Positive = 2.0
    """The constant in B_n = c·log n, at which predictions are clipped."""
    effort: Positive = 1.0
    """Scales the most work that the search for neurons may take."""
    norm_scale: Positive | None = None
    """The constant in the norm bound M_n. Unset, the best of 8, 32 and 128 on a fifth of the sample."""

    @abstractmethod
    def estimator_class(self) -> Any: ...

    @property
    def model_suffix(self) -> str:
        return ".joblib"

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        save_estimator(fit, encoder, path)

    def start(self, gpu: bool, stack_size: int) -> str:
        with importing():
            importlib.import_module("relurates.estimators.regressors")
        return super().start(gpu, stack_size)

    def fit(self, sample: Sample) -> Fit:
        estimator = self.estimator(sample, self.norm_scale or self.best_norm_scale(sample)).fit(sample.x, sample.y)
        columns = {name: getattr(estimator, f"{name}_") for name in RECORDED if hasattr(estimator, f"{name}_")}
        return Fit(estimator.predict, columns, estimator)

    def estimator(self, sample: Sample, norm_scale: float) -> Any:
        """A table's encoded rows do not lie in the unit ball, so the estimator puts them there."""
        arguments = self.model_dump(exclude={"kind"}) | {"norm_scale": norm_scale, "random_state": sample.seed}
        return self.estimator_class()(sample.smoothness, standardise=sample.is_standardised, **arguments)

    def best_norm_scale(self, sample: Sample) -> float:
        """A table's function has no known norm. Raise the bound while the error on a fifth of the sample falls."""
        split = 4 * len(sample.y) // 5
        if split < 2:
            return NORM_SCALES[0]
        errors: list[float] = []
        for scale in NORM_SCALES:
            estimator = self.estimator(sample, scale).fit(sample.x[:split], sample.y[:split])
            errors.append(float(np.mean((estimator.predict(sample.x[split:]) - sample.y[split:]) ** 2)))
            if errors[-1] > min(errors):
                break
        return NORM_SCALES[int(np.argmin(errors))]

    @property
    def fits_per_cell(self) -> int:
        return 1 if self.norm_scale else len(NORM_SCALES)


def fit_cost(workload: Workload, seconds: float, memory: float = 0) -> Cost:
    """Add what any fit takes. The learners' own figures are rough fits to timings on one core."""
    return Cost(memory=int(100 * workload.size * workload.dim + memory), cpu_seconds=seconds + 0.1)
