"""What planning a run and its report need to know of a table, as JSON's values."""

from typing import Any

import numpy as np

from relurates.data.encoders.encoder import input_count
from relurates.data.tabular.roles import giveaways
from relurates.data.tabular.table import LoadedTable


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
        "digest": table.digest,
        "dim": table.features.shape[1],
        "inputs": sum(input_count(column, table.roles[name]) for name, column in table.features.items()),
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
