"""Writing files whole or not at all."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def atomic(path: str | Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` once the block has ended and the bytes are on disk.

    The scratch path has the same ending, since libraries choose a format by it.
    """
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield scratch
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(text: str, path: str | Path) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, "utf-8")


def write_json(value: Any, path: str | Path) -> None:
    """NumPy's numbers are written as Python's."""
    text = json.dumps(value, indent=1, allow_nan=False, default=lambda number: number.item())
    write_text(text + "\n", path)


def read_json(path: str | Path) -> Any:
    """The file's contents, or None if it is missing or cut short."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib triples the time for a large grid)
            return json.load(file)
    except (FileNotFoundError, ValueError):
        return None
