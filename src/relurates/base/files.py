"""Writing files whole or not at all, and reading those of other jobs."""

import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError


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
        with scratch.open("rb") as file:
            os.fsync(file.fileno())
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
    except FileNotFoundError, ValueError:
        return None


def any_is_newer(paths: Iterable[str], other: str) -> bool:
    """Whether one of the files was written after the `other`. One that is missing was not."""
    return 0 < written(other) < max(map(written, paths), default=0)


def written(path: str) -> int:
    """When, in nanoseconds; 0 if there is no such file."""
    try:
        return os.stat(path).st_mtime_ns  # noqa: PTH116
    except FileNotFoundError:
        return 0


def send_output_to(log: str | Path) -> None:
    """Redirect the file descriptors, because TensorFlow's C++ code writes to them directly."""
    with open(log, "a") as file:  # noqa: PTH123
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)


def wait_for_files(paths: Iterable[str], seconds: float, is_there: Callable[[str], Any] = os.path.exists) -> None:
    """Wait for files that other jobs have written. A network file system shows another node's files with a delay."""
    deadline = time.monotonic() + seconds
    absent = list(paths)
    while absent := [path for path in absent if not is_there(path)]:
        if time.monotonic() > deadline:
            raise InputError(
                f"{len(absent)} of the files that earlier jobs wrote cannot be read after {seconds:g} s, such as "
                f"{absent[0]}. Run the same command again; on a slow file system, raise --latency-wait."
            )
        time.sleep(0.5)
        for folder in {parent for path in absent for parent in Path(path).parents[:3]}:
            with suppress(FileNotFoundError):
                os.listdir(folder)  # noqa: PTH208 (opening a folder makes NFS forget which files it did not have)
