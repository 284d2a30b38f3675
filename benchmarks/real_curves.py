"""Read a folder of real learning curves, each with what else is known of its problem.

| file | columns |
| --- | --- |
| lcdb_error, lcdb_auc, lcdb_logloss, regression_mse | dataset, learner, n, seed, error, train_error |
| lcdb11_error | the same without seed; the learner DummyClassifier is the constant |
| datasets | dataset, family, classes, constant_error |
| open | dataset and learner of the curves of lcdb_error that give the headline figures |
| scaling_vision | Task, Model, Seen Examples, Loss, Training |

Each is a .csv.gz. docs/forecasts.md credits their authors.
"""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from relurates.curves.context import Context, MeanCurve

SOURCES = ["lcdb_error", "lcdb11_error", "lcdb_auc", "lcdb_logloss", "regression_mse"]
# The learners that are most like those which relurates runs on a table.
USUAL = {"LogisticRegression", "GradientBoostingClassifier", "MLPClassifier", "ens.GradientBoosting", "MLP"}
USUAL |= {"ridge", "boosting", "neighbours"}
LINEAR = {"LogisticRegression", "RidgeClassifier", "ridge"}


@dataclass
class RealCurve:
    source: str
    dataset: str | int
    learner: str
    family: str
    sizes: np.ndarray
    errors: np.ndarray  # (seeds, sizes)
    train_errors: np.ndarray
    constant: float
    siblings: list[RealCurve] = field(default_factory=list, repr=False)
    # For a measure other than the error rate: the same fits' error rates.
    error_rates: RealCurve | None = field(default=None, repr=False)

    @property
    def usual_siblings(self) -> list[RealCurve]:
        return [sibling for sibling in self.siblings if sibling.learner in USUAL]

    def means(self, errors: np.ndarray, largest: float, seeds: np.ndarray) -> MeanCurve:
        is_seen = self.sizes <= largest
        return MeanCurve(np.log(self.sizes[is_seen]), errors[seeds % len(errors)].mean(axis=0)[is_seen])

    def context(self, largest: float, seeds: np.ndarray, others: list[RealCurve], is_inferred: bool = False) -> Context:
        """What these seeds show up to the size `largest`."""
        training = self.means(self.train_errors, largest, seeds)
        rates = self.error_rates if is_inferred else None
        if rates:
            own = self.means(self.errors, largest, seeds)
            training = own.scaled_as(*(rates.means(e, largest, seeds) for e in (rates.train_errors, rates.errors)))
        means = [other.means(other.errors, largest, seeds) for other in others]
        return Context(training, rates is not None, means, self.constant, self.learner in LINEAR)


def read(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(folder / f"{name}.csv.gz")


def constant_of(source: str, error: float, classes: float) -> float:
    """In the source's measure, from the constant's error rate. NaN where that does not give it."""
    if source != "lcdb_logloss":
        return {"lcdb_auc": 0.5, "regression_mse": 1.0}.get(source, error)
    if classes == 2:
        return stats.entropy([error, 1 - error])
    return np.log(classes) if error > 0.98 * (1 - 1 / classes) else np.nan


def curves_of(folder: Path, source: str) -> list[RealCurve]:
    datasets = read(folder, "datasets").set_index("dataset").to_dict("index")
    points = read(folder, source)
    points["seed"] = points.get("seed", 0)
    curves = []
    for dataset, own_points in points.groupby("dataset"):
        facts = datasets.get(dataset, {"family": dataset, "constant_error": np.nan, "classes": np.nan})
        constant = constant_of(source, facts["constant_error"], facts["classes"])
        own_curves = []
        for learner, curve in own_points[own_points["learner"] != "DummyClassifier"].groupby("learner"):
            errors = curve.pivot(index="seed", columns="n", values="error").dropna(axis="columns")
            train_errors = curve.pivot(index="seed", columns="n", values="train_error")[errors.columns]
            arrays = (errors.columns.to_numpy(float), errors.to_numpy(), train_errors.to_numpy())
            own_curves.append(RealCurve(source, dataset, learner, facts["family"], *arrays, constant))
        for curve in own_curves:
            curve.siblings = [other for other in own_curves if other is not curve]
        curves += own_curves
    return curves


def real_curves(folder: Path) -> list[RealCurve]:
    curves = [curve for source in SOURCES for curve in curves_of(folder, source)]
    error_rates = {(curve.dataset, curve.learner): curve for curve in curves if curve.source == "lcdb_error"}
    for curve in curves:
        if curve.source in ("lcdb_auc", "lcdb_logloss"):
            curve.error_rates = error_rates.get((curve.dataset, curve.learner))
    return curves
