"""Under which config each table and figure in a results folder was made. No stamp decides what runs."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from relurates.base.files import read_json, write_json

# Its keys: the `files` that a rule has made, the `config` as the versions of all studies' tables, and the `time`.
Stamp = dict[str, Any]


def leave_stamp(folder: Path, rule: str, files: Iterable[Path], config: Mapping[str, str], follows_cells: bool) -> None:
    """This removes the files that the rule made under an earlier config, and no longer makes.

    The latest rule that `follows_cells` says which config the folder holds.
    """
    path = folder / ".stamps" / f"{rule}.json"
    made = [str(file.relative_to(folder)) for file in files]
    for earlier in (read_json(path) or {}).get("files", []):
        if earlier not in made and (folder / earlier).resolve().is_relative_to(folder.resolve()):
            (folder / earlier).unlink(missing_ok=True)
    write_json({"files": made, "config": config, "time": time.time() if follows_cells else None}, path)


def read_stamps(folder: Path) -> list[Stamp]:
    """The latest first."""
    stamps = filter(None, map(read_json, folder.glob(".stamps/[!.]*.json")))
    return sorted(stamps, key=lambda stamp: -(stamp["time"] or 0))


def is_of_last_config(table: str, stamps: list[Stamp]) -> bool:
    """Whether the config of the latest stamp would make the table as it is. Without any record, it is taken to."""
    config = stamps[0]["config"] if stamps and stamps[0]["time"] else {}
    key = table if table in config else Path(table).parts[0]
    made_under: dict[str, str] = next((stamp["config"] for stamp in stamps if table in stamp["files"]), {})
    return key not in config or key not in made_under or made_under[key] == config[key]
