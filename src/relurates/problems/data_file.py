"""A file that a problem's data is made from."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from relurates.base.digests import file_digest
from relurates.base.errors import ChangedError, InputError, Place
from relurates.base.syntax import script_digest


@dataclass(frozen=True)
class DataFile:
    """A file counts by the `digest` of its contents, so moving or touching it changes nothing."""

    path: Path
    digest: str | None
    is_code: bool = False  # then comments and layout do not count either
    is_download: bool = False

    @classmethod
    def read(cls, path: Path, key: str, is_code: bool = False) -> Self:
        """Hash a file that the config names under `key`."""
        if not (path.is_file() and os.access(path, os.R_OK)):
            raise InputError(Place((key,)), f"should be a readable file, and there is none at {path.absolute()}.")
        try:
            return cls(path, script_digest(path) if is_code else file_digest(path), is_code)
        except (SyntaxError, ValueError) as error:
            raise InputError(Place((key,)), f"{path} is not valid Python: {type(error).__name__}: {error}") from None

    def verify(self) -> None:
        """Fail if the file is no longer the one that was hashed."""
        if self.read(self.path, str(self.path), self.is_code).digest != self.digest:
            advice = "Delete it, and run again." if self.is_download else "Run the same command again."
            raise ChangedError(f"{self.path} has changed since this run was planned. {advice}")


@contextmanager
def unchanged(files: Sequence[DataFile]) -> Iterator[None]:
    """Fail if one of these files has changed before the block, or within it."""
    for file in files:
        file.verify()
    yield
    for file in files:
        file.verify()
