"""`relurates.learning_curve`: the curve study in one call, with no workflow and no folder."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import fields
from numbers import Integral
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from relurates.base.errors import Arguments, InputError, Place, worded
from relurates.base.validation import validated
from relurates.learners.given import GivenEstimator
from relurates.problems.user_table import is_folder
from relurates.report.curves import Curves
from relurates.studies.curve.asking import problem_name, section_for
from relurates.studies.curve.study import Curve
from relurates.studies.learning.study import describe
from relurates.studies.learning.tables import split_cells
from relurates.sweep.gather import gather
from relurates.sweep.learning import LearningCell
from relurates.sweep.local_pool import compute_here
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.resources import Resources
from relurates.sweep.table_source import TableSource

# The arguments that stand for keys of other names.
ARGUMENT_FOR_KEY = {"path": "data", "variants": "learners", "target_risks": "target"}


def learning_curve(
    data: pd.DataFrame | str | Path,
    label: str | int | None = None,
    learners: Mapping[str, Any] | None = None,
    target: float | Sequence[float] | None = None,
    cores: int | None = None,
    **keys: Any,
) -> Curves:
    """Measure how each learner does with more of a table's rows.

    The fits and their numbers are those of `relurates curve`. Nothing stays on disk but cached embeddings and pixels.

    Args:
        data: A pandas frame, or the path of a file or of a folder of images.
        label: The column to predict. A folder needs none.
        learners: What to fit in place of the built-in network, by name: an estimator with scikit-learn's interface,
            or a variant as a config writes it. `{}` is the built-in network. The baselines run beside them.
        target: One or more values of the measure that you would like to reach.
        cores: How many to use. Unset, all.
        keys: Any key of a table or of the `curve` study in the config, such as `group`, `time`, `ignore`, `measure`,
            `sizes`, `seeds`, `budget`, `encoder` and `yardsticks`. `test` may be a frame too.

    Returns:
        The curves, which a notebook shows as the answer and a figure.
    """
    is_frame = isinstance(data, pd.DataFrame)
    with worded(Arguments(["label", "cores", *keys], ARGUMENT_FOR_KEY)), tempfile.TemporaryDirectory() as scratch:
        check_arguments(data, label, learners, cores, keys)
        path = Path("the frame" if is_frame else data)
        name = "data" if is_frame else problem_name(path)
        frames = {
            key: own for key, own in (("path", data), ("test", keys.get("test"))) if isinstance(own, pd.DataFrame)
        }
        if "test" in frames:
            keys["test"] = Path("the test frame")
        variants = {key: as_variant(key, own) for key, own in {**keys.get("variants", {}), **(learners or {})}.items()}
        asked = {
            "path": path,
            "label": label,
            "variants": variants,
            "target": None if target is None else np.ravel(target).tolist(),
        }
        study = validated(Curve, section_for(name, keys | asked))

        places = Places(Path(scratch), Path(scratch))
        source = TableSource.of_frames(study.name, name, study.problems[name], frames, places) if frames else None
        cells = list(study.table_cells(source or study.source(name, places)))
        for own in dict.fromkeys(cell.source for cell in cells):
            own.embed()
        machine = Machine.local(Resources(), cores or joblib.cpu_count())
        compute_here(cells, machine, Path(scratch, "workers.log"), keeps_workers=True)
        return curves_of(study, cells)


def check_arguments(data: Any, label: Any, learners: Any, cores: Any, keys: Mapping[str, Any]) -> None:
    """Those that no key of the config checks."""
    if not isinstance(data, pd.DataFrame | str | os.PathLike):
        raise InputError(Place(("path",)), f"should be a pandas frame or a path, and is a {type(data).__name__}.")
    if not (isinstance(label, str | Integral) or (label is None and is_folder({"path": data}))):
        raise InputError(Place(("label",)), "should be the name of a column. Put the labels into the frame first.")
    if not isinstance(learners, Mapping | None):
        raise InputError(Place(("variants",)), "should name each learner, as in {'forest': RandomForestClassifier()}.")
    if not (cores is None or (isinstance(cores, Integral) and int(cores) > 0)):
        raise InputError(Place(("cores",)), f"should be a positive whole number; got {cores!r}.")
    if keys.get("keep_models"):
        raise InputError(Place(("keep_models",)), "needs a config, since this call keeps no files.")


def as_variant(name: str, learner: Any) -> Any:
    if isinstance(learner, Mapping):
        return learner
    if isinstance(learner, type) or not (hasattr(learner, "fit") and hasattr(learner, "predict")):
        reason = f"should be an object with the methods `fit` and `predict`, such as SVC(); got {learner!r}."
        raise InputError(Place(("variants", name)), reason)
    return {"learner": GivenEstimator(name=str(name), estimator=learner)}


def curves_of(study: Curve, cells: list[LearningCell]) -> Curves:
    rows, environments = gather(cells, study.columns)
    tables = {Path(file).stem: table for file, table in split_cells(rows.drop(columns="path"), describe(cells))}
    [measured] = study.panels(tables)
    own = {field.name: getattr(measured, field.name) for field in fields(measured)}
    return Curves(**own, settings={study.name: study.shown_settings()}, environments=environments)
