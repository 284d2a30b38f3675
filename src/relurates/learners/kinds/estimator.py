"""Any installed scikit-learn estimator, by its name."""

import inspect
import pkgutil
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError, Place
from relurates.learners.arguments import Arguments
from relurates.learners.cost import Cost, unknown_cost
from relurates.learners.scikit import ScikitLearner
from relurates.problems.data_file import DataFile
from relurates.problems.problem import Sample, Workload
from relurates.problems.watching import is_users


class NamedEstimator(ScikitLearner):
    """An installed estimator with scikit-learn's interface."""

    kind: str = "estimator"

    estimator: str
    """Its full name, such as `sklearn.svm.SVC`."""
    params: Arguments = {}
    """Its arguments."""
    _is_users: bool = False

    @classmethod
    def claims(cls, values: Any) -> bool:
        return "estimator" in values

    def files(self, workload: Workload) -> list[DataFile]:
        """None, since an upgrade of a library retrains nothing. This checks the name and the arguments."""
        try:
            estimator = self.make()
            source = Path(inspect.getfile(type(estimator)))
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise InputError(Place(("estimator",)), f"cannot make {self.estimator}: {error}") from None
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(Place(("estimator",)), f"{self.estimator} should have the methods `fit` and `predict`")
        self._is_users = is_users(source.resolve())
        return [DataFile.read(source, "estimator", is_code=True)] if self._is_users else []

    @property
    def process(self) -> str:
        """Its own if it is the user's code, so that the files which the job reads are its."""
        return self.estimator if self._is_users else super().process

    def start(self, gpu: bool, stack_size: int) -> str:
        device = super().start(gpu, stack_size)
        self.make()
        return device

    def make(self) -> Any:
        return pkgutil.resolve_name(self.estimator)(**self.params)

    def build(self, sample: Sample) -> Any:
        return self.make()

    def cost(self, workload: Workload) -> Cost:
        return unknown_cost(workload)
