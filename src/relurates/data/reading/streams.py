"""A file's bytes and lines, unpacked if it is compressed."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from relurates.base.errors import InputError
from relurates.data.reading.layout import Layout, quoted

MAX_LINE = 10**7  # characters


def only_member(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
    if len(names) != 1:
        some = ", ".join(map(quoted, names[:5]))
        raise InputError(f"it should hold one file, and holds {len(names):,} ({some}). Unpack it first")
    return names[0]


def open_member(path: Path) -> IO[bytes]:
    with zipfile.ZipFile(path) as archive:
        return archive.open(only_member(path))


UNPACKERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zip": open_member,
}


def inner_ending(path: Path) -> str:
    """`.csv` for a.csv, for a.csv.gz, and for an archive that holds a.csv."""
    if path.suffix.lower() == ".zip":
        path = Path(only_member(path))
    elif path.suffix.lower() in UNPACKERS:
        path = Path(path.stem)
    return path.suffix.lower()


def open_bytes(layout: Layout) -> IO[bytes]:
    unpack = UNPACKERS.get(layout.path.suffix.lower())
    return unpack(layout.path) if unpack else layout.path.open("rb")


def open_text(layout: Layout) -> IO[str]:
    return io.TextIOWrapper(open_bytes(layout), encoding=layout.encoding)


def lines(layout: Layout, block: int = 0) -> Iterator[str]:
    """One line at a time, or else `block` characters and the rest of their last line."""
    with open_text(layout) as file:
        while text := file.read(block) + file.readline(MAX_LINE):
            if len(text) >= MAX_LINE and not text.endswith("\n"):
                raise InputError(f"one of its lines exceeds the limit of {MAX_LINE:,} characters")
            yield text


def first_lines(layout: Layout, count: int) -> list[str]:
    """Fewer than `count`, if they are very long."""
    head = []
    length = 0
    for line in lines(layout):
        head.append(line)
        length += len(line)
        if len(head) == count or length > MAX_LINE:
            break
    return head
