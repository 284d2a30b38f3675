"""A long cell's state on disk."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import RLock

import numpy as np

from relurates.base.files import atomic


class Stop:
    """Whether a job has been asked to stop. It is interrupted at once, unless that is `deferred`."""

    def __init__(self) -> None:
        self.is_requested = False
        self.is_deferred = False
        self.saving = RLock()  # held while a checkpoint is written, which nothing may cut short

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """For work that looks at `is_requested` itself, and saves its state first."""
        self.is_deferred = True
        try:
            yield
        finally:
            self.is_deferred = False
        if self.is_requested:
            raise KeyboardInterrupt


@dataclass
class Checkpoint:
    """A `.npz` file that is written every `interval` seconds, and once more when a `stop` is requested.

    Arrays pass through one at a time, because there may be no memory for a second copy of all of them.
    """

    path: Path
    interval: float
    stop: Stop = field(default_factory=Stop)
    written: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        return time.monotonic() - self.written >= self.interval

    def is_whole(self) -> bool:
        """Whether the file exists and passes its checksums. Training starts afresh if not."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.testzip() is None
        except FileNotFoundError, zipfile.BadZipFile:
            return False

    def write(self, arrays: Iterable[np.ndarray]) -> None:
        with self.stop.saving, atomic(self.path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for index, array in enumerate(arrays):
                with archive.open(f"{index}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)
        self.written = time.monotonic()

    def read(self) -> Iterator[np.ndarray]:
        with np.load(self.path) as archive:
            yield from archive.values()
