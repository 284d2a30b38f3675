"""Least squares over convolutional networks (Theorem 4.10)."""

from typing import Any

from relurates.learners.cost import Cost
from relurates.learners.least_squares import LeastSquares, fit_cost
from relurates.problems.problem import Workload
from relurates.theory import sizes
from relurates.theory.slopes import regression_slope


class ConvolutionalLearner(LeastSquares):
    """Least squares over convolutional networks."""

    kind: str = "cnn"

    filter_length: int
    depth_scale: float
    steps: int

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
