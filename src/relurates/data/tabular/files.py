"""A table's file and its given test set, as one frame. Both then have their columns read in the same way."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from relurates.base.errors import InputError
from relurates.data.reading.contents import Contents, read_frame
from relurates.data.reading.formats import read_file
from relurates.data.reading.layout import plain
from relurates.data.tabular.folders import read_folder
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.labels import listed
from relurates.data.tabular.values import as_written


def read_rows(keys: TableKeys, frames: Mapping[str, pd.DataFrame], as_text: bool) -> tuple[Contents, pd.Index]:
    """The rows, and the index of those to test on. An index says where its row is, for messages."""

    def read(key: str) -> Contents:
        if key in frames:
            return read_frame(frames[key])
        if getattr(keys, key).is_dir():
            return Contents(read_folder(getattr(keys, key), keys.label))
        return read_file(keys.model_copy(update={"path": getattr(keys, key)}), as_text, keys.categories)

    own = read("path")
    if not keys.test:
        return own, own.frame.index[:0]
    given = read("test")
    test = with_columns(given.frame, list(own.frame.columns), keys)
    test.index = [f"{row} of {keys.test}" for row in test.index]
    guesses = [replace(guess, finding=f"in the test set, {guess.finding}") for guess in given.guesses]
    faults = {name: f"in {keys.test}, {fault}" for name, fault in given.faults.items()}
    both = replace(own, frame=stacked(own.frame, test), guesses=own.guesses + guesses, faults=faults | own.faults)
    return both, test.index


def stacked(rows: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    both = pd.concat([rows, test])
    for index, (own_type, test_type) in enumerate(zip(rows.dtypes, test.dtypes, strict=True)):
        if own_type == "category":  # which two sets of categories do not stay
            both.isetitem(index, both.iloc[:, index].astype("category"))
        elif (own_type == "str") != (test_type == "str"):  # a code must not be 10 in one file and 10.0 in the other
            both.isetitem(index, as_written(both.iloc[:, index]))
    return both


def with_columns(test: pd.DataFrame, names: list[str], keys: TableKeys) -> pd.DataFrame:
    """The test rows under the table's own columns. Only an ignored one may be absent."""
    own = [plain(name) for name in test.columns]
    wanted = [plain(name) for name in names]
    if own == wanted:
        return test.set_axis(names, axis="columns")
    ignored = {plain(name) for name in keys.ignore}
    if unclear := [name for name in names if own.count(plain(name)) != 1 and plain(name) not in ignored]:
        raise InputError(f"{keys.test}: it should have one column each called {listed(unclear)}, as {keys.path} does.")
    test = test.set_axis(own, axis="columns")
    test = test.loc[:, ~test.columns.duplicated()]
    return test.reindex(columns=wanted).set_axis(names, axis="columns")
