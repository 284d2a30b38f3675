"""Any installed scikit-learn estimator, by its name."""

import inspect
import pkgutil
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from pydantic import JsonValue, field_validator

from relurates.base.errors import InputError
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
    params: dict[str, JsonValue] = {}
    """Its arguments."""

    @classmethod
    def claims(cls, values: Any) -> bool:
        return "estimator" in values

    @field_validator("params")
    @classmethod
    def read_values(cls, params: dict[str, Any]) -> dict[str, Any]:
        return {name: read_value(value) for name, value in params.items()}

    def files(self, workload: Workload) -> list[DataFile]:
        """None, since an upgrade of a library retrains nothing. This checks the name and the arguments."""
        try:
            estimator = self.make()
            source = Path(inspect.getfile(type(estimator)))
            if hasattr(estimator, "_parameter_constraints"):
                estimator._validate_params()
        except (ImportError, AttributeError, TypeError, ValueError) as error:
            raise InputError(f"estimator: cannot make {self.estimator}: {error}") from None
        if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
            raise InputError(f"estimator: {self.estimator} should have the methods `fit` and `predict`")
        return [DataFile.read(source, "estimator", is_code=True)] if is_users(source.resolve()) else []

    def make(self) -> Any:
        return pkgutil.resolve_name(self.estimator)(**self.params)

    def build(self, sample: Sample) -> Any:
        return self.make()

    def cost(self, workload: Workload) -> Cost:
        return unknown_cost(workload)


def read_value(value: Any) -> Any:
    """YAML leaves `1e-3` as text, and `--config` every nested value."""
    if isinstance(value, list):
        return [read_value(item) for item in value]
    if not isinstance(value, str):
        return value
    if value in ("true", "false", "True", "False", "null", "None"):
        return None if value == "None" else yaml.safe_load(value)
    if re.fullmatch(r"[+-]?\d+", value):
        return int(value)
    with suppress(ValueError):
        return float(value) if re.search(r"\d", value) else value
    return value
