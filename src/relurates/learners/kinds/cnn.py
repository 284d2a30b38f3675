"""Least squares over convolutional networks (Theorem 4.10)."""

from typing import Annotated, Any

from pydantic import Field

from relurates.base.settings import Positive, Whole
from relurates.learners.cost import Cost
from relurates.learners.least_squares import LeastSquares, fit_cost
from relurates.problems.problem import Workload
from relurates.theory import sizes
from relurates.theory.slopes import regression_slope


class ConvolutionalLearner(LeastSquares):
    """Least squares over convolutional networks."""

    kind: str = "cnn"

    filter_length: Annotated[Whole, Field(ge=2, le=64)] = 2
    """The paper's s: a filter has s + 1 taps."""
    depth_scale: Positive = 3.0
    """The constant in L_n."""
    steps: Annotated[Whole, Field(ge=0)] = 10
    """Gradients spent on refining the CNN."""

    def estimator_class(self) -> Any:
        from relurates.estimators.regressors import ConvolutionalRegressor

        return ConvolutionalRegressor

    def theory(self, dim: int, smoothness: float | None, power: int) -> float:
        return regression_slope("cnn", dim, smoothness, power)

    def cost(self, workload: Workload) -> Cost:
        size = workload.size
        _, depth = sizes.cnn_shape(size, workload.dim, workload.smoothness, self.depth_scale, self.filter_length)
        gradient_seconds = 1e-8 * size * depth**2 * self.filter_length
        return fit_cost(workload, self.fits_per_cell * gradient_seconds * (self.steps + 5), memory=500_000 * depth)
