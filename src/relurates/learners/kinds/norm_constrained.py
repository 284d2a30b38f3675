"""Least squares over ReLU networks with a bound on their norm (Theorem 4.7)."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from relurates.learners.cost import TRAINER_PROCESS_BYTES, Cost
from relurates.learners.least_squares import LeastSquares, fit_cost
from relurates.problems.problem import Workload
from relurates.theory import sizes
from relurates.theory.slopes import regression_slope
from relurates.training.loading import start_trainer


class NormConstrainedLearner(LeastSquares):
    """Only a depth above 1 needs the trainer."""

    kind: str = "norm_constrained"

    depth: int
    width_scale: float
    tolerance: float
    steps: int

    def estimator_class(self) -> Any:
        from relurates.estimators.regressors import NormConstrainedRegressor

        return NormConstrainedRegressor

    def start(self, gpu: bool, stack_size: int) -> str:
        if self.depth > 1:
            start_trainer(gpu=False, stack_size=1)
        return super().start(gpu, stack_size)

    def theory(self, dim: int, smoothness: float | None, power: int) -> float:
        return regression_slope("norm_constrained", dim, smoothness, power)

    def program(self, workload: Workload) -> Hashable:
        return (workload.dim, self.depth) if self.depth > 1 else None

    def cost(self, workload: Workload) -> Cost:
        convex_seconds = min(60, 2e-5 * workload.size * 60 ** (workload.dim - 1))
        if self.depth == 1:
            return fit_cost(workload, convex_seconds)
        least_width, _ = sizes.norm_constrained(workload.size, workload.dim, workload.smoothness)
        parameters = (self.depth - 1) * (1.5 * self.width_scale * least_width) ** 2
        training_seconds = self.steps * (1e-4 + 1.5e-8 * parameters)
        cost = fit_cost(workload, convex_seconds + training_seconds, memory=80 * parameters)
        return replace(cost, compile_seconds=2, process=TRAINER_PROCESS_BYTES)
