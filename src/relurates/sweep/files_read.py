"""The user's files that their own code has read. A cell records them, and is current only while they match."""

import ast
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from relurates.base.errors import InputError
from relurates.problems.data_file import DataFile
from relurates.problems.watching import watching_files

# By path, as seen from the folder of the run. A file that changed while it may have been in use has None.
Digests = dict[str, str | None]


@dataclass
class FilesRead:
    """All that one learner or boundary has read in this process, since a call may use what an earlier one kept."""

    digests: dict[Path, str | None] = field(default_factory=dict)
    written: set[Path] = field(default_factory=set)

    @contextmanager
    def watching(self, own_folder: Path) -> Iterator[None]:
        """What lies in the study's `own_folder` is not the user's."""
        started = time.time_ns()
        with watching_files() as seen:
            yield
        self.written.update(seen.written)
        named = [path for module in seen.read if module.suffix == ".py" for path in named_files(module)]
        for path in [*seen.read, *named]:
            if not (path in self.digests or path.is_relative_to(own_folder.resolve())):
                has_changed = started <= path.stat().st_mtime_ns <= time.time_ns()
                self.digests[path] = None if has_changed else present_digest(path)

    def apart_from(self, planned: Iterable[Path]) -> Digests:
        """What the code has written itself, such as a log, does not count either."""
        left_out = self.written | {path.resolve() for path in planned}
        return {
            os.path.relpath(path) if path.is_relative_to(Path.cwd()) else str(path): digest
            for path, digest in self.digests.items()
            if path not in left_out
        }


@cache
def files_read(owner: str) -> FilesRead:
    return FilesRead()


def named_files(module: Path) -> list[Path]:
    """The files that a module's strings name. Python does not see a library open them in compiled code."""
    try:
        nodes = ast.walk(ast.parse(module.read_bytes()))
    except SyntaxError:
        return []  # hashing the module reports this
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    candidates = [folder / string for string in strings for folder in (Path(), module.parent)]
    return [path.resolve() for path in candidates if os.path.isfile(path)]  # noqa: PTH113 (any string is safe here)


def are_unchanged(digests: Mapping[str, str | None]) -> bool:
    return all(digest and present_digest(Path(name)) == digest for name, digest in digests.items())


def present_digest(path: Path) -> str | None:
    try:
        status = path.stat()
        return digest_at(path.resolve(), status.st_ctime_ns, status.st_size)
    except OSError, InputError:
        return None


@lru_cache(maxsize=1024)
def digest_at(path: Path, changed: int, size: int) -> str | None:
    """All cells of a learner ask for the same files."""
    return DataFile.read(path, "depends", is_code=path.suffix == ".py").digest
