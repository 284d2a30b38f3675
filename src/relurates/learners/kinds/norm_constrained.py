"""Least squares over ReLU networks with a bound on their norm (Theorem 4.7)."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from relurates.base.settings import Count, Fraction, Positive, Whole
from relurates.learners.cost import TRAINER_PROCESS_BYTES, Cost
from relurates.learners.least_squares import LeastSquares, fit_cost
from relurates.problems.problem import Workload
from relurates.theory import sizes
from relurates.theory.limits import MAX_SEARCH_DIM
from relurates.theory.slopes import regression_slope
from relurates.training.loading import start_trainer


class NormConstrainedLearner(LeastSquares):
    """Least squares over ReLU networks with a bound on their norm."""

    kind: str = "norm_constrained"

    depth: Annotated[Whole, Field(ge=1, le=16)] = 1
    """Hidden layers L."""
    width_scale: Positive = 8.0
    """The constant in the least W_n, for L > 1."""
    tolerance: Fraction = 0.01
    """A fit of depth 1 is certified if its duality gap is at most this share of its loss."""
    steps: Count = 2000
    """Steps of the trainer, for L > 1."""

    def estimator_class(self) -> Any:
        from relurates.estimators.regressors import NormConstrainedRegressor

        return NormConstrainedRegressor

    def start(self, gpu: bool, stack_size: int) -> str:
        if self.depth > 1:
            start_trainer(gpu=False, stack_size=1)
        return super().start(gpu, stack_size)

    @property
    def process(self) -> str:
        return "trainer" if self.depth > 1 else "plain"

    def theory(self, dim: int, smoothness: float | None, power: int) -> float:
        return regression_slope("norm_constrained", dim, smoothness, power)

    def program(self, workload: Workload) -> Hashable:
        return (workload.dim, self.depth) if self.depth > 1 else None

    def cost(self, workload: Workload) -> Cost:
        # From d = 3 on, the search for a certificate ends at its limit on work.
        per_point = min(2e-5 * 60 ** (workload.dim - 1), 2e-3) if workload.dim <= MAX_SEARCH_DIM else 5e-4
        convex_seconds = self.fits_per_cell * min(60, per_point * workload.size)
        if self.depth == 1:
            return fit_cost(workload, convex_seconds)
        least_width, _ = sizes.norm_constrained(workload.size, workload.dim, workload.smoothness)
        parameters = (self.depth - 1) * (1.5 * self.width_scale * least_width) ** 2
        training_seconds = self.steps * (1e-4 + 1.5e-8 * parameters)
        cost = fit_cost(workload, convex_seconds + training_seconds, memory=80 * parameters)
        return replace(cost, compile_seconds=2, process=TRAINER_PROCESS_BYTES)
