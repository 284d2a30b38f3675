"""An estimator that a caller in Python hands over as an object."""

from typing import Any

from pydantic import Field

from relurates.learners.cost import Cost, unknown_cost
from relurates.learners.scikit import ScikitLearner
from relurates.problems.problem import Sample, Workload


class GivenEstimator(ScikitLearner):
    """No config can name it, and its cells are not kept, so its `name` is enough to tell it from the others."""

    kind: str = "given"

    name: str
    estimator: Any = Field(exclude=True)

    @property
    def description(self) -> str:
        return " ".join(repr(self.estimator).split())

    @property
    def process(self) -> str:
        """Not that of the built-in learners, which outlives the call and would go on with a module since edited."""
        return "given"

    def build(self, sample: Sample) -> Any:
        from sklearn.base import clone

        return clone(self.estimator, safe=False)

    def cost(self, workload: Workload) -> Cost:
        return unknown_cost(workload)
