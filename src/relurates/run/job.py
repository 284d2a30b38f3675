"""The frame of every job: its output goes to a log, and only errors reach the console."""

import copyreg
import gc
import io
import logging
import os
import pickle
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError
from relurates.base.files import send_output_to
from relurates.base.imports import importing
from relurates.base.locations import PACKAGE
from relurates.sweep.stopping import STOPPED, STOPPED_STATUS

console = logging.getLogger("relurates.console")


@dataclass(frozen=True)
class Task:
    """What one job does.

    It unpickles as this package's folder and the bytes of its `work`, so that the job can load the planner's copy
    of the package before anything is imported from it.
    """

    title: str
    work: Callable[[], None]

    def __str__(self) -> str:
        return self.title

    def __reduce__(self) -> tuple[Any, ...]:
        return tuple, ([str(PACKAGE), pickled(self.work)],)


def pickled(work: Callable[[], None]) -> bytes:
    """A job's Python may be another version, which cannot load this one's own pickle of a path."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=5)
    pickler.dispatch_table = {**copyreg.dispatch_table, type(Path()): lambda path: (as_path, (str(path),))}
    pickler.dump(work)
    return stream.getvalue()


def as_path(text: str) -> Path:
    return Path(text)


def run_job(pickled_work: bytes, log: str) -> None:
    """Do a task's work as the whole of this process."""
    log_to(log)
    try:
        with importing():
            work = pickle.loads(pickled_work)
        work()
    except InputError as error:
        console.error("Error: %s", error)
        sys.exit(1)
    except KeyboardInterrupt:
        console.error(STOPPED)
        sys.exit(STOPPED_STATUS)
    except Exception as error:
        console.error("Error: %s: %s (see %s)", type(error).__name__, error, log)
        traceback.print_exc()
        sys.exit(1)
    logging.getLogger(__name__).info("finished after %.2f s of CPU time", time.process_time())
    gc.freeze()  # or Python would search all that the libraries hold for garbage once more as it exits


def log_to(log: str) -> None:
    terminal = os.fdopen(os.dup(2), "w", encoding="utf-8")
    send_output_to(log)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("relurates").setLevel(logging.INFO)
    handler = logging.StreamHandler(terminal)
    if terminal.isatty():  # erase the progress bar, which is then drawn again below
        handler.setFormatter(logging.Formatter("\r\x1b[K%(message)s"))
    console.addHandler(handler)
