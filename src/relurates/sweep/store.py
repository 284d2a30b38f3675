"""A cell's result file."""

import platform
import zipfile
from functools import cache
from importlib.metadata import version
from typing import Any

import relurates
from relurates.base.errors import InputError
from relurates.base.files import read_json, write_json
from relurates.sweep.cell import Cell, Result
from relurates.sweep.machine import Machine

FORMAT = 1
PACKAGES = ("tensorflow", "keras", "numpy", "scipy", "scikit-learn", "imbalanced-learn", "snakemake")


@cache
def versions() -> dict[str, str]:
    own = {"python": platform.python_version(), "relurates": relurates.__version__}
    return own | {name: version(name) for name in PACKAGES}


def write_result(cell: Cell, result: Result, device: str) -> None:
    record: dict[str, Any] = {
        "format": FORMAT,
        "cell": cell.parameters,
        "result": result,
        "settings": cell.settings,
        "revisions": {part.name: part.revision for part in cell.parts},
        "device": device,
        "versions": versions(),
    }
    if (files_read := cell.files_read) is not None:
        record["files_read"] = files_read
    write_json(record, cell.path)


def read_record(path: str) -> dict[str, Any] | None:
    """The file's contents, or None if it is missing or cut short."""
    record = read_json(path)
    if not (isinstance(record, dict) and "format" in record):
        return None
    if record["format"] != FORMAT:
        raise InputError(f"{path} has format {record['format']}; this release reads {FORMAT}. Upgrade relurates.")
    return record


def current_record(cell: Cell) -> dict[str, Any] | None:
    record = read_record(cell.path)
    return record if record and cell.is_current(record) else None


def is_finished(cell: Cell, machine: Machine) -> bool:
    """Whether its files are whole and current. A cell skipped under limits that have since been raised is not."""
    record = current_record(cell)
    if record is None:
        return False
    result = record["result"]
    if needs := result.get("needs"):
        is_same_device = ("card_memory" in needs) == cell.placed(machine).gpu
        return is_same_device and machine.refusal(**needs) is not None
    if cell.model and "risk" in result and not is_whole(cell.saved_model):
        return not cell.placed(machine).admits(cell.cost)
    return True


def is_whole(model: str | None) -> bool:
    return model is not None and (zipfile.is_zipfile(model) or not model.endswith(".keras"))


def result_rows(result: Result) -> list[dict[str, Any]]:
    """The rows of cells.csv that a result stands for."""
    shared = {key: value for key, value in result.items() if key not in ("rows", "needs")}
    return [shared | row for row in result.get("rows", [{}])]
