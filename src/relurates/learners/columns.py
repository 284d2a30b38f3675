"""Which form of a table's columns an estimator gets: encoded, raw, or with categories that it handles itself."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, OrdinalEncoder, TargetEncoder

from relurates.base.errors import InputError, Key
from relurates.data.encoders.transformers import RepeatedCycles, as_floats, cycles
from relurates.data.tabular.table import LoadedTable
from relurates.problems.problem import Sample

TRIED_ROWS = 50
ENCODING_LIBRARIES = ("skrub", "category_encoders")


def readers(estimator: Any) -> Iterator[Any]:
    """The parts of an estimator that see its input as it comes, or with only its gaps filled."""
    if isinstance(estimator, Pipeline):
        steps = (step for _, step in estimator.steps if not isinstance(step, str | None | SimpleImputer))
        inner = [next(steps, None)]
    else:
        members = [*(getattr(estimator, "estimators", None) or ()), *getattr(estimator, "transformer_list", ())]
        wrapped = [getattr(estimator, key, None) for key in ("estimator", "regressor")]
        inner = [member for _, member in members] + wrapped
    inner = [part for part in inner if hasattr(part, "fit")]
    if not inner:
        yield estimator
    for part in inner:
        yield from readers(part)


def library_of(part: Any) -> str:
    return type(part).__module__.partition(".")[0]


def reads_raw_columns(part: Any, sample: Sample) -> bool:
    """A step of the user's own code shows what it wants by failing on the encoded points."""
    if isinstance(part, ColumnTransformer):
        choices = [columns for _, _, columns in part.transformers]
        return any(callable(own) or any(isinstance(name, str) for name in np.ravel(own)) for own in choices)
    if isinstance(part, OneHotEncoder | OrdinalEncoder | TargetEncoder) or library_of(part) in ENCODING_LIBRARIES:
        return True
    is_own_code = isinstance(part, FunctionTransformer) or library_of(part) not in ("sklearn", "imblearn")
    if not (is_own_code and hasattr(part, "transform") and not hasattr(part, "predict") and sample.table):
        return False
    with suppress(AttributeError, IndexError, KeyError, TypeError):
        points = np.array(sample.x[:TRIED_ROWS])
        with suppress(ValueError):  # which so few rows may cause
            deepcopy(part).fit(points, sample.y[:TRIED_ROWS]).transform(points)
        return False
    return True


def has_own_categories(part: Any) -> bool:
    return library_of(part) == "lightgbm" or bool(getattr(part, "enable_categorical", False))


def column_step(estimator: Any, sample: Sample) -> Any:
    """The fitted transformer from the table's raw rows to the estimator's input. None if it gets the encoded points."""
    parts = list(readers(estimator))
    if any(reads_raw_columns(part, sample) for part in parts):
        if not sample.table:
            raise InputError(
                "an estimator gets a table's raw columns only in the curve study, and without ", Key("smote")
            )
        return FunctionTransformer()
    if sample.table and all(isinstance(part, CountVectorizer | HashingVectorizer) for part in parts):
        return FunctionTransformer(joined_text, kw_args={"names": text_columns(sample.table())})
    if sample.table and all(map(has_own_categories, parts)) and not sample.table().media:
        return FunctionTransformer(OwnCategories(sample.table(), sample.rows))
    return None


def text_columns(table: LoadedTable) -> list[str]:
    if names := [name for name in table.media if table.roles[name] == "text"]:
        return names
    raise InputError("this estimator takes text, and the table has no column of it. Name one with ", Key("text"), ".")


def joined_text(rows: pd.DataFrame, names: list[str]) -> pd.Series:
    """One document for each row, as a vectorizer takes them."""
    return rows[names].fillna("").agg("\n".join, axis="columns")


class OwnCategories:
    """Text as categoricals of the sample's values, and dates as numbers. Numbers and their gaps stay as they are."""

    def __init__(self, table: LoadedTable, rows: Sequence[int] | np.ndarray | None) -> None:
        sample = table.raw.iloc[rows]
        self.roles = {name: table.roles[name] for name in sample}
        text = [name for name, role in self.roles.items() if role == "category"]
        self.categories = {name: pd.Index(sample[name].astype("str").dropna().unique()).sort_values() for name in text}
        seasons = [name for name, role in self.roles.items() if role == "season"]
        self.seasons = {name: RepeatedCycles().fit(sample[[name]]) for name in seasons}

    def __call__(self, rows: pd.DataFrame) -> pd.DataFrame:
        columns: dict[str, Any] = {}
        for name, role in self.roles.items():
            if role == "category":
                values = self.categories[name]
                columns[name] = pd.Categorical.from_codes(values.get_indexer(rows[name].astype("str")), values)
            elif role != "season":
                columns[name] = as_floats(rows[[name]])[:, 0]
            if role in ("date", "season"):
                waves = self.seasons[name].transform(rows[[name]]) if role == "season" else cycles(rows[[name]])
                columns |= {f"{name} wave {number}": wave for number, wave in enumerate(waves.T, 1)}
        return pd.DataFrame(dict(zip(plain_names(columns), columns.values(), strict=True)))


def plain_names(names: Any) -> list[str]:
    """LightGBM and XGBoost refuse some signs in a name. One that has to change gets its number, and so stays unique."""
    return [
        re.sub(r"\W", "_", name) + f"_{number}" if re.search(r"\W", name) else name for number, name in enumerate(names)
    ]
