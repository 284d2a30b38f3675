"""Carry on with cells that an earlier release stored.

A cell's folder is named by a hash of its settings, and a release may write those in other words, or have more keys.
Stored settings that mean the same as today's are used as they are. So their cells and data stay in use, and no file
is moved or rewritten.
"""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from relurates.base.digests import digest, file_digest
from relurates.base.files import read_json
from relurates.problems.data_file import DataFile
from relurates.sweep.revisions import Part

Settings = dict[str, Any]

# The `code` under which 0.1.0 and 0.2.0 stored the cells and data whose parts were all at revision 1.
FIRST_CODE_NAMES = {"7a953c6311", "9296e7fb87", "df5fc8c8ff", "008760b9e7", "dec5fbeea1", "7965d64474"}


def stored_settings(cells_folder: Path) -> list[Settings]:
    """Those of each of a problem's folders."""
    found = []
    for folder in sorted(cells_folder.glob("*/")):
        records = filter(None, map(read_json, folder.glob("[!.]*.json")))
        if record := next(records, None):
            found.append(record.get("settings", {}))
    return found


def migrated(stored: Settings, name: str, parts: Sequence[Part], files: Sequence[DataFile] = ()) -> Settings:
    """The settings of a cell or of its data in today's words. `name` is that of the problem's folder."""
    settings = dict(stored)
    if settings.get("code") in FIRST_CODE_NAMES:
        settings["code"] = digest({part.name: 1 for part in parts})
    if "estimator" in settings:  # one of the regression study's `models`
        settings["learner"] = {"kind": name} | settings.pop("estimator")
    has_code = any(file.is_code for file in files)
    if has_code and set(settings.get("sha256", ())) == {file_digest(file.path) for file in files}:
        settings["sha256"] = [file.digest for file in files]  # 0.1.0 hashed code by its bytes
    return settings


def means_the_same(stored: Settings, settings: Settings, without_defaults: Settings) -> bool:
    """The stored settings may lack a key that is at its default, since that does what the code did before the key."""
    return set(entries(without_defaults)) <= set(entries(stored)) <= set(entries(settings))


def entries(settings: Settings, *place: str) -> Iterator[tuple[str, ...]]:
    """Each value after its keys. It is given as text, since an estimator may tell 1 from 1.0."""
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from entries(value, *place, key)
        else:
            yield (*place, key, json.dumps(value))
