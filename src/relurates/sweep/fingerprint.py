"""Short hashes of settings, files and code. They go into paths, so no result can outlive what made it."""

import ast
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).parents[1]
# Settings enter a hash by their values, and the other modules only move results around.
NEUTRAL = tuple(f"relurates.{name}" for name in ("settings", "sweep", "job", "files", "errors", "checkpoint"))


def digest(*values: Any) -> str:
    """Hash values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:10]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def code_digest(*sources: str | Path) -> str:
    """Hash modules (by name) and scripts (by path) with all that they import from this package.

    Comments, docstrings and layout do not count, and neither does the version of Python.
    """
    waiting = [source if isinstance(source, Path) else module_file(source) for source in sources]
    hashes: dict[Path, str] = {}
    while waiting:
        path = waiting.pop()
        if path not in hashes:
            hashes[path], imported = read_code(path)
            waiting += imported
    return digest(sorted(hashes.values()))


def module_file(name: str) -> Path:
    path = PACKAGE.parent.joinpath(*name.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def read_code(path: Path) -> tuple[str, list[Path]]:
    tree = ast.parse(path.read_bytes())
    names = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("relurates."):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
        elif isinstance(node, ast.ImportFrom) and node.module == "relurates":
            names += [f"relurates.{alias.name}" for alias in node.names]
    files = [module_file(name) for name in names if not name.startswith(NEUTRAL)]
    return digest(outline(tree)), [file for file in files if file.is_file()]


def outline(node: Any) -> Any:
    """A syntax tree as nested lists, without docstrings and without the empty fields that versions add."""
    if isinstance(node, ast.AST):
        fields = ((name, value) for name, value in ast.iter_fields(node) if value not in (None, []))
        return [type(node).__name__, *([name, outline(value)] for name, value in fields)]
    if isinstance(node, list):
        return [outline(x) for x in node if not (isinstance(x, ast.Expr) and isinstance(x.value, ast.Constant))]
    return repr(node)
