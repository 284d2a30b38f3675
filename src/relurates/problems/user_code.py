"""Running a user's Python file."""

import ast
import inspect
import runpy
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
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


def with_arguments(
    path: Path, function: Callable[..., Any], known: Mapping[str, Any], params: Mapping[str, Any]
) -> Any:
    """The function with those of the `known` values and of the user's `params` that it names.

    `**keywords` takes all the `params`, but none of the known values.
    """
    signature = inspect.signature(function).parameters
    takes_all = any(parameter.kind is parameter.VAR_KEYWORD for parameter in signature.values())
    given = {name: value for name, value in known.items() if name in signature}
    own = {name: value for name, value in params.items() if name in signature or takes_all}
    # An SVM's kernel has a `gamma` too, which must not become the margin exponent unnoticed.
    if "gamma" in given.keys() - own.keys() and signature["gamma"].default not in (None, inspect.Parameter.empty):
        margin_exponent = given.pop("gamma")
        if margin_exponent is not None:
            raise InputError(
                f"{path}: is the argument `gamma` of {function.__name__}() the margin exponent? "
                "If so, take its default away. If not, rename it, or give its value under `params`."
            )
    return partial(function, **given | own)


def check_used(path: Path, params: Mapping[str, Any], functions: Iterable[partial]) -> None:
    """A misspelt key would give a sweep over nothing."""
    if unused := params.keys() - {name for function in functions for name in function.keywords}:
        raise InputError(f"{path}: no function takes `{min(unused)}`, which is one of the `params`")


def names_argument(path: Path, functions: Collection[str], argument: str) -> bool:
    """Whether the file defines one of these functions with this argument. It is read, and not run."""
    nodes = ast.parse(path.read_bytes()).body
    signatures = [node.args for node in nodes if isinstance(node, ast.FunctionDef) and node.name in functions]
    return any(own.arg == argument for signature in signatures for own in (*signature.args, *signature.kwonlyargs))
