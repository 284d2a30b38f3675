"""A results folder as pandas frames."""

import json
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from relurates.base.csv_files import read_csv
from relurates.base.errors import InputError
from relurates.sweep.gather import with_whole_counts
from relurates.sweep.stamps import is_of_last_config, read_stamps
from relurates.sweep.store import read_record, result_rows

DETAILS = ("format", "settings", "revisions", "versions")


def load_results(
    folder: str | Path = "results", studies: Iterable[str] | None = None
) -> dict[str, dict[str, pd.DataFrame]]:
    """The tables of a results folder.

    Args:
        folder: The results folder.
        studies: The studies to load, each as it was last built, under whichever config. Unset, those of the config that
            ran last; tables that another config left there are then left out, with a warning.

    Returns:
        The frames by study and name, as in `load_results()["margin"]["rates"]`.
    """
    folder = Path(folder)
    present = sorted(path.parent.name for path in folder.glob("*/cells.csv"))
    wanted = present if studies is None else [studies] if isinstance(studies, str) else list(studies)
    if not wanted or not set(wanted) <= set(present):
        missing = ", ".join(sorted(set(wanted) - set(present)))
        raise InputError(f"{folder.absolute()} holds no cells.csv of {missing or 'any study'}")

    stamps = read_stamps(folder)
    results = {}
    left_out = []
    for study in wanted:
        own = [stamp for stamp in stamps if any(file.startswith(f"{study}/") for file in stamp["files"])]
        tables = {}
        for path in sorted((folder / study).glob("[!.]*.csv")):
            if is_of_last_config(f"{study}/{path.name}", stamps if studies is None else own):
                tables[path.stem] = read_csv(path)
            else:
                left_out.append(f"{study}/{path.name}")
        if "cells" in tables:
            results[study] = tables
    if left_out:
        advice = "Name a study in `studies` to load it as it was last built."
        warnings.warn(f"Left out as made by another config: {', '.join(left_out)}. {advice}", stacklevel=2)
    return results


def load_cells(results: str | Path = "results") -> pd.DataFrame:
    """Every cell that is stored in a results folder, whichever config or release made it. Nothing is trained.

    Args:
        results: The results folder.

    Returns:
        A frame with a row for each cell. The columns are `study`, those of the studies' `cells.csv` that a cell's file
        holds, and then its other keys under dotted names, such as `settings.training.learning_rate`.
    """
    rows = []
    provenance = []
    for path in sorted(Path(results).glob("*/cells/*/*/[!.]*.json")):
        if record := read_record(str(path)):
            details = {key: record[key] for key in DETAILS if key in record}
            origin = {"device": record["device"], "path": str(path)} | flattened(json.dumps(details))
            for row in result_rows(record["result"]):
                rows.append({"study": path.parts[-5]} | record["cell"] | row)
                provenance.append(origin)
    if not rows:
        raise InputError(f"{Path(results).absolute()} holds no stored cell")
    return pd.concat([with_whole_counts(pd.DataFrame(rows)), pd.DataFrame(provenance)], axis="columns")


@lru_cache(maxsize=8)
def flattened(details: str) -> dict[str, Any]:
    """Nested JSON under dotted names. The cells of a folder share theirs, which are then flattened and held once."""
    return pd.json_normalize(json.loads(details)).to_dict("records")[0]
