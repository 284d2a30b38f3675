"""What planning a run and its report need to know of a table, as JSON's values."""

from dataclasses import asdict
from typing import Any

import numpy as np

from relurates.data.encoders.encoder import input_count
from relurates.data.tabular.pictures import NO_IMAGES
from relurates.data.tabular.roles import giveaways
from relurates.data.tabular.subjects import plural
from relurates.data.tabular.table import LoadedTable


def describe(table: LoadedTable) -> dict[str, Any]:
    labels = table.labels
    originals = table.originals
    remarks = dict(table.remarks)
    for name, column in table.features.items():
        own = [f"{column.nunique():,} values"] if table.roles[name] == "category" else []
        own += [f"{column.isna().sum():,} missing"] if column.hasnans else []
        own += ["never varies"] if column.nunique(dropna=False) == 1 else []
        own += [remarks[name]] if name in remarks else []
        remarks[name] = ", ".join(own)
    seasons = [name for name, role in table.roles.items() if role == "season"]  # of which no learner sees the trend
    leaks = giveaways(table.features.drop(columns=seasons + table.media).iloc[originals], labels.iloc[originals])
    counts = labels.value_counts(sort=False) if labels.dtype == "category" else {}
    return {
        "digest": table.digest,
        "dim": table.features.shape[1],
        "inputs": sum(input_count(column, table.roles[name]) for name, column in table.features.items()),
        "rows": len(labels),
        "label": labels.name,
        "classes": {name: int(count) for name, count in counts.items()},
        "copies": len(labels) - len(originals),
        "rows_left_out": table.rows_left_out,
        "columns": [
            {"column": name, "role": role, "remark": remarks.get(name, "")} for name, role in table.roles.items()
        ],
        "guesses": [asdict(guess) for guess in table.guesses],
        "giveaways": leaks,
        "names_images": "image" in table.roles.values() or NO_IMAGES in table.remarks.values(),
        "image_side": table.image_side,
        "many_valued": table.many_valued,
        "structure": asdict(table.structure),
        "subjects": int(table.units.max()) + 1 if table.structure.split == "group" else None,
        "subject_word": plural(str(table.structure.column)),
        "given_test": describe_test(table) if table.is_test.any() else None,
    }


def describe_test(table: LoadedTable) -> dict[str, int]:
    """Its rows, and how many of those are less new than they seem."""
    is_test = table.is_test
    facts = {"rows": int(is_test.sum()), "copies": int(np.isin(table.copies[is_test], table.copies[~is_test]).sum())}
    if table.structure.split == "group":
        facts["of_known_subjects"] = int(np.isin(table.units[is_test], table.units[~is_test]).sum())
    if table.structure.split == "time":
        facts["not_later"] = int((table.units[is_test] < table.units[~is_test].max()).sum())
    return facts
