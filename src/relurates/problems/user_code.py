"""Running a user's Python file."""

import runpy
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError
from relurates.problems.data_file import DataFile


@cache
def run_file(path: Path) -> dict[str, Any]:
    """The names that the file defines. It runs once in a process."""
    sys.path.insert(0, str(path.absolute().parent))  # as when Python runs the file, for importing its neighbours
    sys.dont_write_bytecode = True  # Python can take cached code for that of an edit made within the same second
    return call(path, runpy.run_path, str(path))


def call(path: Path, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call the user's code, and report its failure by their line."""
    try:
        return function(*arguments)
    except Exception as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise InputError(f"{where}: {type(error).__name__}: {error}") from error


def listed_files(script: Path, depends: Sequence[Path]) -> list[DataFile]:
    listed = [DataFile.read(path, "depends", is_code=path.suffix == ".py") for path in depends]
    return [DataFile.read(script, "path", is_code=True), *listed]
