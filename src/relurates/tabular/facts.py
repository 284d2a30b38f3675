"""What planning a run and its report need to know of a table, as JSON's values."""

from typing import Any

import numpy as np
import pandas as pd

from relurates.tabular.keys import MAX_CATEGORIES
from relurates.tabular.loading import LoadedTable
from relurates.tabular.roles import giveaways


def describe(table: LoadedTable) -> dict[str, Any]:
    labels = table.labels
    groups = table.groups
    originals = np.flatnonzero(groups == np.arange(len(groups)))
    remarks = dict(table.remarks)
    for name, column in table.features.items():
        own = [f"{column.nunique():,} values"] if table.roles[name] == "category" else []
        own += [f"{column.isna().sum():,} missing"] if column.hasnans else []
        own += ["never varies"] if column.nunique(dropna=False) == 1 else []
        own += [remarks[name]] if name in remarks else []
        remarks[name] = ", ".join(own)
    leaks = giveaways(table.features.iloc[originals], labels.iloc[originals])
    counts = labels.value_counts(sort=False) if labels.dtype == "category" else {}
    return {
        "dim": table.features.shape[1],
        "inputs": sum(encoded_width(column, table.roles[name]) for name, column in table.features.items()),
        "rows": len(labels),
        "label": labels.name,
        "classes": {name: int(count) for name, count in counts.items()},
        "copies": len(groups) - len(originals),
        "rows_left_out": table.rows_left_out,
        "columns": [
            {"column": name, "role": role, "remark": remarks.get(name, "")} for name, role in table.roles.items()
        ],
        "giveaways": leaks,
    }


def encoded_width(column: pd.Series, role: str) -> int:
    """At most how many inputs the encoder makes of a column."""
    if role == "category":
        return min(MAX_CATEGORIES, column.nunique(dropna=False))
    return (7 if role == "date" else 1) + column.hasnans
