"""Whether a results folder can be written, and whether a run is at work in it."""

import fcntl
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

from relurates.base.errors import InputError
from relurates.run.config import STUDIES

LOCK = ".running"


def occupy(folder: Path) -> IO:
    """Check that the folder can be written, and mark it as in use until the returned file is closed."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for inner in filter(Path.is_dir, [folder, folder / "logs", *(folder / study for study in STUDIES)]):
            tempfile.TemporaryFile(dir=inner).close()
        lock = (folder / LOCK).open("a+")
    except OSError as error:
        raise InputError(
            f"results: cannot write in {folder.absolute()}: {error.strerror}. "
            "Change its permissions, or choose another folder with `--config results=FOLDER`."
        ) from None
    with suppress(OSError):  # some cluster file systems have no locks
        fcntl.flock(lock, fcntl.LOCK_SH)
    return lock


def is_occupied(folder: Path) -> bool:
    try:
        with (folder / LOCK).open("r+") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False
