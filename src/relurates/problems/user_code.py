"""Running a user's Python file, and finding the files that its results depend on."""

import ast
import os
import pickle
import runpy
import subprocess
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError
from relurates.base.files import read_json, write_json
from relurates.base.locations import PACKAGE
from relurates.problems.data_file import DataFile
from relurates.problems.watching import Seen, watching_files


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


def files_of(script: Path, depends: Sequence[Path], trial: Callable[[], Any]) -> list[DataFile]:
    """The script, the files that the user lists, and those that a `trial` of the script reads or imports."""
    files = listed_files(script, depends)
    read, written, _ = try_in_new_process(trial)
    for module in [script, *(path for path in read if path.suffix == ".py")]:
        read += named_files(module)
    known = {file.path.resolve() for file in files} | set(written)
    for path in dict.fromkeys(read):
        if path not in known and path.is_file():
            files.append(DataFile.read(path, "path", is_code=path.suffix == ".py"))
    return files


def named_files(module: Path) -> list[Path]:
    """The files that a module's strings name. Python does not see a library open them in compiled code."""
    try:
        nodes = ast.walk(ast.parse(module.read_bytes()))
    except SyntaxError:
        return []  # hashing the module reports this
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    candidates = [folder / string for string in strings for folder in (Path(), module.parent)]
    return [path.resolve() for path in candidates if os.path.isfile(path)]  # noqa: PTH113 (any string is safe here)


def try_in_new_process(trial: Callable[[], Any]) -> tuple[list[Path], list[Path], bool]:
    """The files that `trial` reads and writes, and whether it returns True. If it fails, the real job says why."""
    search_path = os.pathsep.join(filter(None, [str(PACKAGE.parent), os.getenv("PYTHONPATH")]))
    with tempfile.NamedTemporaryFile() as answer:
        subprocess.run(
            [sys.executable, "-P", "-m", __name__, answer.name],
            input=pickle.dumps(trial),
            env=os.environ | {"PYTHONPATH": search_path},
            capture_output=True,
        )
        read, written, is_true = read_json(answer.name) or ([], [], False)
    return list(map(Path, read)), list(map(Path, written)), is_true


@contextmanager
def reading_only(files: Sequence[DataFile]) -> Iterator[None]:
    """Fail at the end of the block if these files have changed, or if a user's code among them has read others."""
    for file in files:
        file.verify()
    has_code = any(file.is_code for file in files)
    with watching_files() if has_code else nullcontext(Seen()) as seen:
        yield
    for file in files:
        file.verify()
    planned = {file.path.resolve() for file in files}
    unplanned = [str(path) for path in seen.read if path not in planned]
    if unplanned:
        raise InputError(
            f"{files[0].path} read {', '.join(unplanned)}, which its trial run did not. List that under `depends`."
        )


def report_trial(answer: str) -> None:
    trial = pickle.load(sys.stdin.buffer)  # written by `try_in_new_process`
    is_true = False
    try:
        with watching_files() as seen:
            is_true = trial() is True
    finally:
        write_json([list(map(str, seen.read)), list(map(str, seen.written)), is_true], answer)


if __name__ == "__main__":
    report_trial(sys.argv[1])
