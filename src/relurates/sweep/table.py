"""Gather result files into the rows of a `cells.csv`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from relurates.sweep.cell import Cell
from relurates.sweep.store import read_record

MISSING: dict[str, Any] = {"result": {"status": "missing", "reason": "not trained yet"}, "device": None}
# These stay whole numbers when some cell lacks them.
COUNTS = ["width", "neurons", "depth", "layers", "epochs", "test_errors", "test_size"]


def gather(cells: Sequence[Cell], columns: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each cell, and one for each device and set of versions that made any.

    A cell that has no result yet has the status `missing`.
    """
    rows, environments = [], Counter[tuple]()
    for cell in cells:
        record = read_record(cell.path) or MISSING
        saved = {"model": cell.model} if cell.model and Path(cell.model).exists() else {}
        rows.append(record["result"] | cell.parameters | {"device": record["device"], "path": cell.path} | saved)
        if record is not MISSING:
            environments[("device", record["device"]), *record["versions"].items()] += 1
    table = pd.DataFrame(rows, columns=columns)
    for name in table.columns.intersection(COUNTS):
        table[name] = table[name].astype("Int64")
    made = [{"cells": count} | dict(environment) for environment, count in environments.items()]
    return table, pd.DataFrame(made or {"cells": []})
