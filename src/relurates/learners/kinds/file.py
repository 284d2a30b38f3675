"""A user's own model: a Python file whose `build()` returns a scikit-learn estimator or a compiled Keras model."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from relurates.base.arguments import Arguments, with_integer_keys
from relurates.base.errors import InputError
from relurates.base.settings import UserFile
from relurates.learners.cost import Cost, unknown_cost
from relurates.learners.fit_options import FitOptions
from relurates.learners.learner import Classifier, Fit, Regressor
from relurates.learners.scikit import fit_estimator, save_estimator
from relurates.problems.data_file import DataFile
from relurates.problems.problem import Sample, Workload
from relurates.problems.user_code import call, check_used, listed_files, run_file, with_arguments
from relurates.training.checkpoint import Checkpoint

IMPORTS_KERAS = re.compile(rb"^\s*(import|from)\b.*\b(keras|tensorflow)\b", re.MULTILINE)


class FileLearner(Classifier, Regressor):
    """Your own model, from a Python file."""

    kind: str = "file"

    path: UserFile
    """A [file that defines `build()`](../docs/learners.md#your-own-file)."""
    params: Arguments = {}
    """Further arguments of `build`."""
    fit_options: FitOptions = FitOptions()
    """For a Keras model."""
    depends: list[UserFile] = []
    """Files that only [compiled code](../docs/learners.md#your-own-file) opens for yours."""
    _imports_keras: bool = False
    _is_keras: bool = False
    _shape: dict[str, Any] = {}

    @classmethod
    def claims(cls, values: Any) -> bool:
        return "path" in values

    def files(self, workload: Workload) -> list[DataFile]:
        """Planning runs no code of the user's, so it goes by their imports. A job goes by the model itself."""
        files = listed_files(self.path, self.depends)
        self._imports_keras = any(IMPORTS_KERAS.search(file.path.read_bytes()) for file in files if file.is_code)
        self._is_keras = self._imports_keras
        self._shape = {"dim": workload.dim, "classes": workload.classes, "size": workload.size, "seed": 0}
        self._shape["gamma"] = workload.margin_exponent
        return files

    @property
    def model_suffix(self) -> str:
        return ".keras" if self._is_keras else ".joblib"

    @property
    def process(self) -> str:
        """Its own, since the file may set up libraries as it likes."""
        return str(self.path)

    def start(self, gpu: bool, stack_size: int) -> str:
        device = super().start(gpu, stack_size)
        if self._imports_keras:
            from relurates.training.device import claim

            device = claim(gpu, tunes_xla=False)
        else:  # as `claim` does, in case that a module of the user's loads TensorFlow
            os.environ.update(TF_NUM_INTRAOP_THREADS="1", TF_NUM_INTEROP_THREADS="1")
        model = build(self.path, self.params, self._shape)
        self._is_keras = hasattr(model, "compile") and hasattr(model, "train_step")
        return device

    def fit_stack(self, samples: Sequence[Sample], checkpoints: Sequence[Checkpoint]) -> Iterator[Fit]:
        if not self._is_keras:
            return super().fit_stack(samples, checkpoints)
        from relurates.learners.keras_model import fit_keras

        return (fit_keras(partial(self.build, sample), sample, self.fit_options) for sample in samples)

    def fit(self, sample: Sample) -> Fit:
        from relurates.learners.copies import own_copy

        estimator = self.build(sample)
        is_global = any(value is estimator for value in run_file(self.path).values())
        return fit_estimator(own_copy(estimator, is_global), sample)

    def build(self, sample: Sample) -> Any:
        size, dim = sample.x.shape
        shape = {"dim": dim, "classes": sample.classes, "size": size, "seed": sample.seed}
        return build(self.path, self.params, shape | {"gamma": sample.margin_exponent})

    def save(self, fit: Fit, encoder: Any, path: Path) -> None:
        if not self._is_keras:
            return save_estimator(fit, encoder, path)
        from relurates.data.encoders.keras_encoder import with_encoder

        return (with_encoder(fit.model, encoder) if encoder else fit.model).save(path)

    def cost(self, workload: Workload) -> Cost:
        return unknown_cost(workload, is_keras=self._imports_keras)


def build(path: Path, params: dict[str, Any], known: dict[str, Any]) -> Any:
    """Call the file's `build` with the `params`, and with those of the `known` values that it names."""
    function = run_file(path).get("build")
    if not callable(function):
        raise InputError(f"{path} should define build(), which returns an estimator or a compiled Keras model")
    builder = with_arguments(path, function, known, with_integer_keys(params))
    check_used(path, params, [builder])
    model = call(path, builder)
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise InputError(f"{path}: build() returned {type(model).__name__}, which lacks `fit` or `predict`")
    return model
