"""Least squares over shallow ReLU^k networks (Theorem 4.2 and Remark 4.3)."""

from typing import Annotated, Any

from pydantic import Field

from relurates.base.settings import Positive, Whole
from relurates.learners.cost import Cost
from relurates.learners.least_squares import LeastSquares, fit_cost
from relurates.problems.problem import Workload
from relurates.theory import limits, sizes


class ShallowLearner(LeastSquares):
    """Least squares over shallow ReLU^k networks."""

    kind: str = "shallow"

    power: Annotated[Whole, Field(ge=1, le=limits.MAX_POWER)] = 1
    """The power k of the activation."""
    width_scale: Positive = 2.0
    """The constant in N_n."""

    def estimator_class(self) -> Any:
        from relurates.estimators.regressors import ShallowRegressor

        return ShallowRegressor

    def cost(self, workload: Workload) -> Cost:
        width, _ = sizes.shallow(workload.size, workload.dim, workload.smoothness, self.power)
        neurons = min(self.width_scale * width, 250 * self.effort)
        seconds = self.fits_per_cell * 2e-6 * workload.size * neurons
        # The search goes up to about three times as many neurons, and holds several Gram matrices of them.
        return fit_cost(workload, seconds, memory=50 * min(self.width_scale * width, 800 * self.effort) ** 2)
