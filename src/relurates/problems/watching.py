"""Which of the user's files some code opens or imports."""

import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from relurates.base.locations import PACKAGE

SYSTEM_FOLDERS = tuple(
    f"{Path(folder).resolve()}/"
    for folder in ("/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share", sysconfig.get_path("stdlib"), PACKAGE)
)
LIBRARY_FOLDER_NAMES = {"site-packages", "dist-packages", "__pycache__"}


@dataclass
class Seen:
    """Files in the order of their first use. What the code has itself made or emptied is not among those `read`."""

    read: list[Path] = field(default_factory=list)
    written: list[Path] = field(default_factory=list)


def is_users(path: Path) -> bool:
    """Whether a file belongs to neither the system nor an installed library."""
    return not (str(path).startswith(SYSTEM_FOLDERS) or LIBRARY_FOLDER_NAMES & set(path.parts))


def is_incidental() -> bool:
    """Whether the file being opened is source text for a message, or one that a library reads as it loads."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_globals.get("__name__") == "linecache":
            return True
        caller = frame.f_back.f_code.co_filename if frame.f_back else ""
        if frame.f_code.co_name == "<module>" and "importlib" in caller:
            return bool(LIBRARY_FOLDER_NAMES & set(Path(frame.f_code.co_filename).parts))
    return False


@cache
def open_listeners() -> list[Callable[[Any, int], None]]:
    """Those in the list hear of each file that is opened. One hook serves them all, since none can be removed."""
    listeners: list[Callable[[Any, int], None]] = []

    def tell(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int):
            for listener in listeners:
                listener(arguments[0], arguments[2])

    sys.addaudithook(tell)
    return listeners


@contextmanager
def watching_files() -> Iterator[Seen]:
    """Yield a record of files, which is complete once the block has ended."""
    seen = Seen()
    opened: dict[Path, None] = {}
    imported_before = set(sys.modules)

    def note(name: Any, flags: int) -> None:
        path = Path(os.fsdecode(name)).resolve()
        if not is_users(path) or is_incidental():
            return
        if flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            seen.written.append(path)
        elif path not in seen.written:
            opened[path] = None

    notes = open_listeners()
    notes.append(note)
    try:
        yield seen
    finally:
        notes.remove(note)
        # A module that is loaded from Python's cache leaves its source unopened.
        new_modules = [module for name, module in list(sys.modules.items()) if name not in imported_before]
        sources = [getattr(module, "__dict__", {}).get("__file__") for module in new_modules]
        modules = [Path(source).resolve() for source in sources if isinstance(source, str)]
        others = [path for path in opened if path not in modules]
        seen.read = [path for path in dict.fromkeys(modules + others) if is_users(path) and path.is_file()]
