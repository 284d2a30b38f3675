"""Cells that have no result."""

import pandas as pd


def count_statuses(cells: pd.DataFrame, curve: list[str]) -> pd.DataFrame:
    """For each curve, how many of its cells have no result, and why."""
    flags = {status: cells["status"] == status for status in ("skipped", "diverged", "missing")}
    return cells[curve].assign(**flags).groupby(curve, dropna=False, sort=False).sum().reset_index()


def incompleteness(cells: pd.DataFrame) -> str:
    """The mark that everything built from an unfinished sweep carries."""
    missing = cells[cells["status"] == "missing"]
    if missing.empty:
        return ""
    return f"Incomplete: {missing['path'].nunique()} of {cells['path'].nunique()} cells are not trained yet"
