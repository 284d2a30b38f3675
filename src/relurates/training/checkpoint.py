"""A long cell's state on disk."""

import time
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import numpy as np

from relurates.base.files import atomic


@dataclass
class Checkpoint:
    """A `.npz` file that is written every `interval` seconds, and once more when `stop` is set.

    Arrays pass through one at a time, because there may be no memory for a second copy of all of them.
    """

    path: Path
    interval: float
    stop: Event = field(default_factory=Event)
    written: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        return time.monotonic() - self.written >= self.interval

    def is_whole(self) -> bool:
        """Whether the file exists and passes its checksums. Training starts afresh if not."""
        try:
            with zipfile.ZipFile(self.path) as archive:
                return archive.testzip() is None
        except (FileNotFoundError, zipfile.BadZipFile):
            return False

    def write(self, arrays: Iterable[np.ndarray]) -> None:
        with atomic(self.path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
            for index, array in enumerate(arrays):
                with archive.open(f"{index}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)
        self.written = time.monotonic()

    def read(self) -> Iterator[np.ndarray]:
        with np.load(self.path) as archive:
            yield from archive.values()
