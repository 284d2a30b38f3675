"""Gather result files into the rows of a `cells.csv`."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from relurates.sweep.cell import Cell
from relurates.sweep.store import current_record, read_record, result_rows

MISSING = {"status": "missing", "reason": "not trained yet"}
# These stay whole numbers when some cell lacks them.
COUNTS = ["width", "neurons", "depth", "degree", "layers", "epochs", "refit_epochs", "test_errors", "test_size"]
COUNTS += ["train_rows", "test_clusters"]


def gather(cells: Sequence[Cell], columns: Sequence[str], is_look: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The cells' rows, and a row for each device and set of versions that made any.

    A cell that has no result has the status `missing`, and in a look so has one that is due to be computed again.
    A learner's own columns come after the given ones.
    """
    rows = []
    environments = Counter[tuple]()
    for cell in cells:
        record = current_record(cell) if is_look else read_record(cell.path)
        result = cell.reported(record["result"]) if record else MISSING
        own = cell.parameters | {"path": cell.path}
        if record:
            own["device"] = record["device"]
            environments[("device", record["device"]), *record["versions"].items()] += 1
        if model := cell.saved_model:
            own["model_file" if "model" in cell.parameters else "model"] = model
        rows += [row | own for row in result_rows({"rows": cell.blank_rows()} | result)]
    frame = pd.DataFrame(rows)
    frame = frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))
    made = [{"cells": count} | dict(environment) for environment, count in environments.items()]
    return with_whole_counts(frame), pd.DataFrame(made or {"cells": []})


def with_whole_counts(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(dict.fromkeys(frame.columns.intersection(COUNTS), "Int64"))
