"""Where a look at an unfinished sweep, `partial: true`, may write."""

import csv
from collections.abc import Iterable, Mapping
from pathlib import Path

from relurates.run.occupancy import is_occupied
from relurates.sweep.cell import Cell
from relurates.sweep.store import current_record

ASIDE = "partial"


def must_look_aside(results: Path, cells: Mapping[str, list[Cell]], locked: Iterable[str]) -> bool:
    """Whether writing in `results` could disturb a run, or replace a table that has a result which the look lacks.

    `locked` are the files that other runs of the workflow engine have claimed.
    """
    inside = results.absolute()
    if is_occupied(results) or any(Path(path).absolute().is_relative_to(inside) for path in locked):
        return True
    return any(would_lose_results(results / study / "cells.csv", own) for study, own in cells.items())


def would_lose_results(table: Path, cells: list[Cell]) -> bool:
    if not table.exists():
        return False
    with table.open(newline="", encoding="utf-8") as file:
        shown = [row for row in csv.DictReader(file) if row.get("status") != "missing"]
    # The ends of the paths, since the folder may have moved.
    finished = {Path(cell.path).parts[-3:] for cell in cells if current_record(cell)}
    return any(Path(row.get("path") or "").parts[-3:] not in finished for row in shown)
