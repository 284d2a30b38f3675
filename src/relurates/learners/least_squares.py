"""What the learners of the ReLU^k paper's §4 share. Each wraps one of `relurates.estimators`."""

import importlib
from abc import abstractmethod
from typing import Any

from relurates.base.imports import importing
from relurates.learners.cost import Cost
from relurates.learners.learner import Fit, Regressor
from relurates.problems.problem import Sample, Workload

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

    truncation: float
    effort: float
    norm_scale: float

    @abstractmethod
    def estimator_class(self) -> Any: ...

    def start(self, gpu: bool, stack_size: int) -> str:
        with importing():
            importlib.import_module("relurates.estimators.regressors")
        return super().start(gpu, stack_size)

    def fit(self, sample: Sample) -> Fit:
        arguments = self.model_dump(exclude={"kind"})
        estimator = self.estimator_class()(sample.smoothness, standardise=False, random_state=sample.seed, **arguments)
        estimator.fit(sample.x, sample.y)
        columns = {name: getattr(estimator, f"{name}_") for name in RECORDED if hasattr(estimator, f"{name}_")}
        return Fit(estimator.predict, columns)


def fit_cost(workload: Workload, seconds: float, memory: float = 0) -> Cost:
    """Add what any fit takes. The learners' own figures are rough fits to timings on one core."""
    return Cost(memory=int(100 * workload.size * workload.dim + memory), cpu_seconds=seconds + 0.1)
