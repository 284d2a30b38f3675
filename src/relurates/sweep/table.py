"""Gather result files into the rows of a `cells.csv`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from relurates.sweep.cell import Cell
from relurates.sweep.store import read_record

MISSING: dict[str, Any] = {"result": {"status": "missing", "reason": "not trained yet"}, "device": None}


def gather(cells: Sequence[Cell], columns: Sequence[str]) -> pd.DataFrame:
    """A row for each cell. One that has no result yet has the status `missing`."""
    rows = []
    for cell in cells:
        record = read_record(cell.path) or MISSING
        saved = cell.model if "risk" in record["result"] else None
        rows.append(record["result"] | cell.parameters | {"device": record["device"], "path": cell.path})
        rows[-1].setdefault("model", saved)
    return pd.DataFrame(rows, columns=columns).convert_dtypes(convert_string=False, convert_floating=False)
