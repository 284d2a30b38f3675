"""A table's file and its given test set, as one frame. Both then have their columns read in the same way."""

from collections.abc import Mapping

import pandas as pd

from relurates.base.errors import InputError
from relurates.data.reading.formats import read_file, read_frame
from relurates.data.reading.layout import plain
from relurates.data.tabular.folders import read_folder
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.labels import listed


def read_rows(keys: TableKeys, frames: Mapping[str, pd.DataFrame], as_text: bool) -> tuple[pd.DataFrame, pd.Index]:
    """The rows, and the index of those to test on. An index says where its row is, for messages."""

    def read(key: str) -> pd.DataFrame:
        if key in frames:
            return read_frame(frames[key])
        if getattr(keys, key).is_dir():
            return read_folder(getattr(keys, key), keys.label)
        return read_file(keys.model_copy(update={"path": getattr(keys, key)}), as_text)

    rows = read("path")
    if not keys.test:
        return rows, rows.index[:0]
    test = with_columns(read("test"), list(rows.columns), keys)
    test.index = [f"{row} of {keys.test}" for row in test.index]
    both = pd.concat([rows, test])
    both.attrs = rows.attrs
    for name, own_type in rows.dtypes.items():
        if own_type == "category":  # which two sets of categories do not stay
            both[name] = both[name].astype("category")
    return both, test.index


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
