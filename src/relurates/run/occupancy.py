"""Whether a results folder can be written, and whether a run is at work in it."""

import fcntl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from relurates.base.errors import InputError, Key, Place
from relurates.report.texts import is_report
from relurates.run.config import STUDIES

LOCK = ".running"


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"cannot write in {folder.absolute()}: {error.strerror}. Change its permissions, or set "
        raise InputError(Place(("results",)), reason, Key("results"), " to another folder.") from None


def occupy(folder: Path, alone: bool = False) -> IO:
    """Check that the folder can be written, and mark it as in use until the returned file is closed.

    Runs of the workflow may share a folder, since Snakemake keeps them apart. A run that is `alone` takes turns.
    """
    with writing_in(folder):
        folder.mkdir(parents=True, exist_ok=True)
        for inner in filter(Path.is_dir, [folder, folder / "logs", *(folder / study for study in STUDIES)]):
            tempfile.TemporaryFile(dir=inner).close()
        lock = (folder / LOCK).open("a+")
    mode = fcntl.LOCK_EX if alone else fcntl.LOCK_SH
    with suppress(OSError):  # some cluster file systems have no locks
        try:
            fcntl.flock(lock, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            print(f"Waiting for the run that is at work in {folder}.", file=sys.stderr, flush=True)
            fcntl.flock(lock, mode)
    return lock


def check_report_is_own(folder: Path) -> None:
    """Snakemake deletes a job's outputs before it starts."""
    report = folder / "report.html"
    if report.is_file() and not is_report(report):
        reason = f"relurates did not write {report}, and would replace it. Move it, or set "
        raise InputError(Place(("results",)), reason, Key("results"), " to another folder.")


def is_occupied(folder: Path) -> bool:
    try:
        with (folder / LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
