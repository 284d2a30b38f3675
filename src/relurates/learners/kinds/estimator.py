"""Any installed scikit-learn estimator, by its name."""

import pkgutil
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from relurates.base.arguments import Arguments, with_integer_keys
from relurates.base.errors import InputError, Place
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
        """The user's own module is not imported here. A library has none, since its upgrade retrains nothing."""
        if source := users_module(self.estimator):
            self._is_users = True
            return [DataFile.read(source, "estimator", is_code=True)]
        self.make()
        return []

    @property
    def process(self) -> str:
        """Its own if it is the user's code, so that the files which the job reads are its."""
        return self.estimator if self._is_users else super().process

    def start(self, gpu: bool, stack_size: int) -> str:
        device = super().start(gpu, stack_size)
        self.make()
        return device

    def make(self) -> Any:
        try:
            estimator = pkgutil.resolve_name(self.estimator)(**with_integer_keys(self.params))
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise InputError(Place(("estimator",)), f"cannot make {self.estimator}: {error}") from None
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(Place(("estimator",)), f"{self.estimator} should have the methods `fit` and `predict`")
        return estimator

    def build(self, sample: Sample) -> Any:
        return self.make()

    def cost(self, workload: Workload) -> Cost:
        return unknown_cost(workload)


def users_module(name: str) -> Path | None:
    """The first source file on the way to this dotted name, unless it belongs to a library."""
    package, *inner = name.replace(":", ".").split(".")
    spec = find_spec(package) if package.isidentifier() else None
    while spec and not spec.origin and inner:  # a folder without an __init__.py
        spec = PathFinder.find_spec(inner.pop(0), spec.submodule_search_locations)
    if not (spec and spec.origin and spec.origin.endswith(".py")):
        return None
    return Path(spec.origin) if is_users(Path(spec.origin).resolve()) else None
