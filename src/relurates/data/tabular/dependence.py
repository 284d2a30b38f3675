"""Whether rows depend on each other, by how much a quick forest gains when random folds part them."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from relurates.base.seeding import generator
from relurates.data.splits.folds import STRETCHES, positions
from relurates.data.tabular.table import LoadedTable

FOLDS = 5
TREES = 25
MOST_ROWS = 4000
MOST_COLUMNS = 200
# Rows depend on each other if keeping them together raises the loss by this factor, and by so many standard errors.
LEAST_RATIO = 1.2
LEAST_T = 2.3
# In standard errors, the correlation between neighbours that is beyond chance.
LEAST_LIKENESS = 3


class Comparison(NamedTuple):
    """What a quick forest shows of some rows."""

    errors: tuple[float, float]  # its error or squared error, under random folds and under folds of whole blocks
    is_clear: bool  # whether the loss rises beyond chance
    is_dependent: bool
    neighbours_err_alike: bool  # a weaker sign, which a sorted file can give too


def compare_stretches(features: pd.DataFrame, labels: pd.Series, is_in_time: bool = False) -> Comparison | None:
    """For rows in this order. It is None if no column shows neighbours to be alike.

    A column that the rows are sorted by is left out, since a stretch would hold all of some of its values. In time, a
    date is not, since its trend is one of the things that a random split lets a learner use. Those stretches are not
    cut by class, or a gap in one class's dates would mislead the forest.
    """
    trends = features.select_dtypes("datetime").columns if is_in_time else []
    ordered = {name for name, column in features.items() if is_sorted(column)}
    used = [name for name in features if name in trends or name not in ordered]
    sorted_columns = [features[name] for name in ordered] + ([labels] if is_sorted(labels) else [])
    has_sorted_column = any(column.nunique() > 1 for column in sorted_columns)
    kept = is_kept(len(labels), STRETCHES)
    features = features.loc[kept, used]
    labels = labels[kept]
    observed = np.column_stack([as_inputs(features.drop(columns=trends)), as_inputs(labels.to_frame())])
    if features.empty or not neighbours_are_alike(observed):
        return None
    strata = np.zeros(len(labels), int) if is_in_time else strata_of(labels)
    comparison = compare(features, labels, (STRETCHES * positions(strata)).astype(int))
    if comparison and not (is_in_time or has_sorted_column) and comparison.neighbours_err_alike:
        return comparison._replace(is_dependent=comparison.is_clear)
    return comparison


def compare_subjects(features: pd.DataFrame, labels: pd.Series, subjects: np.ndarray) -> Comparison | None:
    ranks = generator("dependence").permutation(subjects.max() + 1)[subjects]
    order = np.argsort(ranks, kind="stable")
    rows = order[is_kept(len(order), pieces=min(200, subjects.max() + 1))]
    return compare(features.iloc[rows], labels.iloc[rows], ranks[rows] % STRETCHES)


def error_over_constant(table: LoadedTable) -> float:
    """The forest's error over that of the commonest class. Subjects stay together."""
    rows = generator("dependence").permutation(table.originals)[:MOST_ROWS]
    labels = table.labels.iloc[rows]
    blocks = table.units[rows] if table.structure.split == "group" else rows
    folds = pd.factorize(blocks)[0] % FOLDS
    if not folds.any():
        return 0
    errors = cross_validate(as_inputs(table.for_forest.iloc[rows]), labels, folds).errors
    return float(errors.sum() / max(1, len(labels) - labels.value_counts().max()))


def is_kept(rows: int, pieces: int) -> np.ndarray:
    """Of a long table, the start of each piece. Thinning would lose the neighbours."""
    return pieces * np.arange(rows) % rows < MOST_ROWS


def strata_of(labels: pd.Series) -> np.ndarray:
    """Stretches are cut within each class, and within each tenth of a sorted label."""
    if labels.dtype != float:
        return labels.cat.codes.to_numpy(int)
    return np.arange(len(labels)) * 10 // len(labels) if is_sorted(labels) else np.zeros(len(labels), int)


def is_sorted(column: pd.Series) -> bool:
    values = column.dropna()
    if column.dtype in ("str", "category"):
        return (values != values.shift()).sum() == values.nunique()
    return values.is_monotonic_increasing or values.is_monotonic_decreasing


def as_inputs(features: pd.DataFrame) -> np.ndarray:
    """Each value's rank in its column, which is all that a forest needs."""
    chosen = np.sort(generator("dependence").permutation(features.shape[1])[:MOST_COLUMNS])
    ranks = [pd.factorize(features.iloc[:, position], sort=True)[0] for position in chosen]
    return np.array(ranks, np.float32).reshape(len(chosen), len(features)).T


def neighbours_are_alike(values: np.ndarray) -> bool:
    """Whether some column's correlation with its next row is beyond chance."""
    values = values - values.mean(axis=0)
    products = (values[1:] * values[:-1]).sum(axis=0)
    return bool((products > LEAST_LIKENESS * np.sqrt(len(values)) * values.var(axis=0)).any())


def compare(features: pd.DataFrame, labels: pd.Series, blocks: np.ndarray) -> Comparison | None:
    """Each fold has every fifth block, so that a file which merely drifts from start to end passes."""
    x = as_inputs(features)
    blocks = np.unique(blocks, return_inverse=True)[1]
    if blocks.max() < FOLDS - 1:
        return None
    parted = cross_validate(x, labels, generator("dependence").permutation(blocks) % FOLDS)
    whole = cross_validate(x, labels, blocks % FOLDS)
    rises = np.bincount(blocks, whole.losses - parted.losses) / np.bincount(blocks)
    is_clear = rises.mean() > LEAST_T * rises.std(ddof=1) / np.sqrt(len(rises))
    is_large = whole.losses.mean() > LEAST_RATIO * parted.losses.mean()
    errors = (float(parted.errors.mean()), float(whole.errors.mean()))
    ranks = pd.DataFrame(whole.residuals).rank().to_numpy()
    return Comparison(errors, bool(is_clear), bool(is_clear and is_large), neighbours_are_alike(ranks))


class Validation(NamedTuple):
    """For each row."""

    losses: np.ndarray  # for classes Brier's, which a rare class moves too
    errors: np.ndarray
    residuals: np.ndarray  # for classes, of the commonest


def cross_validate(x: np.ndarray, labels: pd.Series, folds: np.ndarray) -> Validation:
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
    from sklearn.model_selection import PredefinedSplit, cross_val_predict

    splits = PredefinedSplit(folds)
    options = {"n_estimators": TREES, "max_features": "sqrt", "random_state": 0}
    if labels.dtype == float:
        y = labels.to_numpy()
        residuals = y - cross_val_predict(RandomForestRegressor(**options), x, y, cv=splits)
        return Validation(residuals**2, residuals**2, residuals)
    y = pd.factorize(labels, sort=True)[0]
    with warnings.catch_warnings(action="ignore"):  # of a fold that lacks a class
        chances = cross_val_predict(RandomForestClassifier(**options), x, y, cv=splits, method="predict_proba")
    residuals = (y[:, None] == np.arange(chances.shape[1])) - chances
    return Validation((residuals**2).sum(axis=1), chances.argmax(axis=1) != y, residuals[:, np.bincount(y).argmax()])
