"""The regression study's yardstick."""

import importlib

from relurates.base.imports import importing
from relurates.learners.cost import Cost
from relurates.learners.learner import Fit, Regressor
from relurates.problems.problem import Sample, Workload


class KernelRidgeLearner(Regressor):
    kind: str = "kernel_ridge"

    def start(self, gpu: bool, stack_size: int) -> str:
        with importing():
            importlib.import_module("relurates.estimators.kernel_ridge")
        return super().start(gpu, stack_size)

    def fit(self, sample: Sample) -> Fit:
        from relurates.estimators.kernel_ridge import tuned_kernel_ridge

        return Fit(tuned_kernel_ridge(sample.x, sample.y).predict)

    def cost(self, workload: Workload) -> Cost:
        centres = min(1500, 6 * workload.size**0.5)
        features = workload.size * centres
        return Cost(memory=int(50 * features), cpu_seconds=0.1 + features * (3e-7 + 2e-9 * centres))
