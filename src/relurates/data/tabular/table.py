"""A user's table as it was loaded."""

import hashlib
import json
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from relurates.data.tabular.copies import copy_groups

LEFT_OUT = "left out"


@dataclass
class LoadedTable:
    features: pd.DataFrame  # of floats, times and text, with NaN where a value is missing
    labels: pd.Series  # floats for regression, and otherwise categorical
    roles: dict[str, str]  # of each of the file's columns: label, number, category, date or LEFT_OUT
    remarks: dict[str, str]  # by column
    rows_left_out: dict[str, int]  # by reason

    @property
    def is_regression(self) -> bool:
        return self.labels.dtype == float

    @cached_property
    def groups(self) -> np.ndarray:
        """A number for each row, which its copies share."""
        return copy_groups(self.features, self.labels)

    @cached_property
    def digest(self) -> str:
        """A hash of all that a fit can see of the table. It does not depend on the file's format or on the readers."""
        sha256 = hashlib.sha256()
        classes = [] if self.is_regression else list(self.labels.cat.categories)
        sha256.update(json.dumps([list(self.features), list(map(self.roles.get, self.features)), classes]).encode())
        for _, column in [*self.features.items(), ("label", self.labels)]:
            sha256.update(canonical_bytes(column))
        sha256.update(self.groups.astype("<i8").tobytes())
        return sha256.hexdigest()


def canonical_bytes(column: pd.Series) -> bytes:
    """The same for equal values on every machine, whichever way pandas holds them."""
    if column.dtype.kind == "f":
        return np.where(column.isna(), np.nan, column + 0.0).astype("<f8").tobytes()  # one NaN, and one zero
    if column.dtype.kind == "M":
        return column.to_numpy("datetime64[us]").astype("<i8").tobytes()
    codes, names = pd.factorize(column)
    return codes.astype("<i8").tobytes() + json.dumps(list(names)).encode()
