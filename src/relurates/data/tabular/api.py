"""A user's table in a notebook."""

import warnings
from pathlib import Path
from typing import Any

import pandas as pd

from relurates.base.errors import Arguments, worded
from relurates.base.validation import validated
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.loading import load
from relurates.data.tabular.names import reason_for_names
from relurates.data.tabular.table import LEFT_OUT


def load_table(path: str | Path, label: str | int, **keys: Any) -> tuple[pd.DataFrame, pd.Series]:
    """The rows and columns that the workflow takes from a file, not yet encoded.

    A warning names those that are left out unasked, and each guess that could change an answer.

    Args:
        path: The file.
        label: The column to predict: its name, or its number if the file has no header.
        keys: Those of a table in the config, such as `header`, `classes`, `ignore` and `keep`.

    Returns:
        The features and the labels. Features are floats, times or text, with NaN where one is missing. Labels are
        numbers if the column holds numbers, and text if it holds words or codes.
    """
    with worded(Arguments([*TableKeys.model_fields, *keys])):
        table = load(validated(TableKeys, {"path": path, "label": label} | keys), regression=None)

    notes = [
        f"{count:,} {'row is' if count == 1 else 'rows are'} left out, since {reason}"
        for reason, count in table.rows_left_out.items()
    ]
    for name, remark in table.remarks.items():
        if remark not in ("empty", "listed under `ignore`"):
            fate = " is left out" if table.roles[name] == LEFT_OUT else ""
            notes.append(f"column {name!r}{fate}: {remark}")
    for guess in table.guesses:
        if guess.matters:
            place = f"column {guess.column!r}: " if guess.column else ""
            notes.append(f"{place}{guess.finding}. {guess.advice}")
    if not table.structure.is_asked and table.roles.get(str(table.structure.column)) in ("group", "time"):
        notes.append(f"column {table.structure.column!r} is left out: the rows are split by it")
    if notes:
        warnings.warn(f"{path}: " + ". ".join(notes) + ".", stacklevel=2)

    labels = table.labels[~table.is_test]
    if labels.dtype == "category":
        labels = labels.astype("str")
        numbers = pd.to_numeric(labels, errors="coerce")
        are_names = numbers.hasnans or numbers.nunique() < labels.nunique() or reason_for_names(labels)
        labels = labels if are_names else numbers
    return table.features[~table.is_test].reset_index(drop=True), labels.reset_index(drop=True)
