"""A user's table as it was loaded."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from relurates.data.encoders.kinds.categories import MAX_CATEGORIES
from relurates.data.encoders.kinds.media import MEDIA
from relurates.data.reading.guess import Guess
from relurates.data.tabular.copies import copy_groups, long_texts, with_equal

LEFT_OUT = "left out"
FOREST_COMPONENTS = 24


@dataclass(frozen=True)
class Structure:
    """How a table's rows depend on each other."""

    split: str = "random"
    column: str | None = None  # of the subjects, or of the time
    is_asked: bool = False  # whether the user said so
    is_stem: bool = False  # whether a subject is the start of a value in the column
    # A quick forest's error under random folds, and with the dependent rows kept together.
    errors: tuple[float, float] | None = None


@dataclass
class LoadedTable:
    features: pd.DataFrame  # of floats, times and text, with NaN where a value is missing
    labels: pd.Series  # floats for regression, and otherwise categorical
    # Of each of the file's columns: label, number, category, date, season, text, image, group, time or LEFT_OUT.
    roles: dict[str, str]
    remarks: dict[str, str]  # by column
    rows_left_out: dict[str, int]  # by reason
    is_test: np.ndarray  # whether each row is from a given test set
    others: pd.DataFrame  # the columns that are no features, which may still name a subject or a time
    # The types that some features had in the file or frame, and lost by becoming text.
    own_types: dict[str, str] = field(default_factory=dict)
    guesses: list[Guess] = field(default_factory=list)
    structure: Structure = Structure()
    units: np.ndarray = field(default_factory=lambda: np.zeros(0, int))  # each row's subject or time, numbered from 0
    pictures: pd.DataFrame = field(default_factory=pd.DataFrame)  # for each column of images, a hash of each one
    image_side: int = 0  # the shorter side of a typical image, in pixels

    @property
    def is_regression(self) -> bool:
        return self.labels.dtype == float

    @cached_property
    def strata(self) -> np.ndarray:
        """Each row's class number, or 0 in a regression."""
        return np.zeros(len(self.labels), int) if self.is_regression else self.labels.cat.codes.to_numpy(int)

    @cached_property
    def copies(self) -> np.ndarray:
        """For each row, the first row that it is a copy of, or else itself."""
        groups = copy_groups(self.features, self.labels)
        texts = [long_texts(self.features[name]) for name in self.media if self.roles[name] == "text"]
        return with_equal(groups, [*texts, *(column for _, column in self.pictures.items())])

    @cached_property
    def media(self) -> list[str]:
        """The features that are free text or images."""
        return [name for name in self.features if self.roles.get(name) in MEDIA]

    @cached_property
    def for_forest(self) -> pd.DataFrame:
        """The features with a few components in place of each text and image, for a quick look at the rows."""
        if not self.media:
            return self.features
        from relurates.data.encoders.media_transformers import Components, Vectors, Words

        blocks = [self.features.drop(columns=self.media)]
        for name in self.media:
            components = Components(Words() if self.roles[name] == "text" else Vectors(), FOREST_COMPONENTS)
            values = components.fit_transform(self.features[[name]]).astype(float)
            blocks.append(pd.DataFrame(values, self.features.index).add_prefix(f"{name} component "))
        return pd.concat(blocks, axis="columns")

    @property
    def originals(self) -> np.ndarray:
        """The rows that are no copy of an earlier one."""
        return np.flatnonzero(self.copies == np.arange(len(self.copies)))

    @cached_property
    def many_valued(self) -> list[str]:
        """The categories that have more values than a one-hot encoding holds."""
        categories = [name for name in self.features if self.roles[name] == "category"]
        return [name for name in categories if self.features[name].nunique(dropna=False) > MAX_CATEGORIES]

    @cached_property
    def raw(self) -> pd.DataFrame:
        """The features for a learner that encodes them itself. Booleans and categoricals keep their types."""
        raw = self.features.reset_index(drop=True)
        for name, own_type in self.own_types.items():
            if name in raw:
                raw[name] = raw[name] == "True" if own_type == "bool" else raw[name].astype(own_type)
        return raw

    @cached_property
    def digest(self) -> str:
        """A hash of all that a fit can see of the table. It does not depend on the file's format or on the readers."""
        sha256 = hashlib.sha256()
        classes = [] if self.is_regression else list(self.labels.cat.categories)
        sha256.update(json.dumps([list(self.features), list(map(self.roles.get, self.features)), classes]).encode())
        columns = dict(self.features.items()) | dict(self.pictures.items())
        for column in [*columns.values(), self.labels]:
            sha256.update(canonical_bytes(column))
        for numbers in (self.copies, self.units, self.is_test):
            sha256.update(numbers.astype("<i8").tobytes())
        return sha256.hexdigest()


def canonical_bytes(column: pd.Series) -> bytes:
    """The same for equal values on every machine, whichever way pandas holds them."""
    if column.dtype.kind == "f":
        return np.where(column.isna(), np.nan, column + 0.0).astype("<f8").tobytes()  # one NaN, and one zero
    if column.dtype.kind == "M":
        return column.to_numpy("datetime64[us]").astype("<i8").tobytes()
    codes, names = pd.factorize(column)
    return codes.astype("<i8").tobytes() + json.dumps(list(names)).encode()
