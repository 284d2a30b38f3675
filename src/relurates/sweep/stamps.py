"""What each table and figure in a results folder was made from.

A step writes its stamp when it has finished. Unlike Snakemake's own records, stamps stay with results that are copied.
"""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from relurates.base.files import read_json, write_json


@dataclass(frozen=True)
class Stamp:
    version: str  # a hash of the step's code, its settings and the files that it read
    files: list[str]  # that it made
    # For every table of the config that the step ran under, a hash of the settings that decide it.
    config: dict[str, str]
    # When it ran, if it follows from cells. The latest such step says which config the folder holds.
    time: float | None
    receipts: list[str]  # of the jobs that it waited for
    sha256: list[str | None] = field(default_factory=list)  # of its files


def stamp_file(folder: Path, step: str) -> Path:
    return folder / ".stamps" / f"{step}.json"


def read_stamp(folder: Path, step: str) -> Stamp | None:
    values = read_json(stamp_file(folder, step))
    try:
        return Stamp(**values)
    except TypeError:
        return None


def read_stamps(folder: Path) -> list[Stamp]:
    stamps = [read_stamp(folder, path.stem) for path in stamp_file(folder, "").parent.glob("[!.]*.json")]
    return [stamp for stamp in stamps if stamp]


def write_stamp(stamp: Stamp, folder: Path, step: str) -> None:
    write_json(asdict(stamp), stamp_file(folder, step))
