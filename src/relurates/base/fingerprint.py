"""A hash of the syntax of some of the package's modules, and of those that they import. Nothing is imported."""

import ast
import hashlib
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from relurates.base.digests import digest, file_digest
from relurates.base.errors import ChangedError
from relurates.base.files import read_json, write_json
from relurates.base.imports import importing
from relurates.base.locations import PACKAGE
from relurates.base.syntax import outline, script_digest


class Module(NamedTuple):
    name: str
    sha256: str | None  # of its bytes, which is quicker to check
    syntax: str
    imports: frozenset[str]


@dataclass(frozen=True)
class Fingerprint:
    modules: frozenset[Module]

    @cached_property
    def value(self) -> str:
        return digest(sorted((module.name, module.syntax) for module in self.modules))

    def verify(self) -> None:
        """Fail if the code on disk no longer has this fingerprint."""
        for module in self.modules:
            path = module_file(module.name)
            if file_digest(path) != module.sha256 and (not path.exists() or script_digest(path) != module.syntax):
                raise ChangedError("the code has changed since this run was planned. Run the same command again.")


def fingerprint(*roots: str | type, follows: Callable[[str], bool] = lambda name: True) -> Fingerprint:
    """Each root is a class, or a module's name, with or without `:function`. `follows` says which imports count."""
    waiting = [root.partition(":")[0] if isinstance(root, str) else root.__module__ for root in roots]
    modules = {}
    with importing():  # syntax trees keep the garbage collector as busy as imports do
        while waiting:
            if (name := waiting.pop()) not in modules:
                modules[name] = read_module(name)
                waiting += filter(follows, modules[name].imports)
    return Fingerprint(frozenset(modules.values()))


def script_fingerprint(path: Path) -> str:
    """The same for a script outside the package."""
    imports = filter(is_own_module, imported_names(ast.parse(path.read_bytes()), path.stem))
    return digest(script_digest(path), fingerprint(*imports).value)


@cache
def read_module(name: str) -> Module:
    """Every job of a run asks, and parsing would be much of its time. So the answer is kept beside the bytecode."""
    path = module_file(name)
    source = path.read_bytes()
    sha256 = hashlib.sha256(source).hexdigest()
    version = [name, sha256, *parser_version()]
    kept = path.parent / "__pycache__" / f"{path.stem}.syntax.json"
    parsed = None
    with suppress(OSError):
        parsed = read_json(kept)
    if not parsed or parsed["version"] != version:
        tree = ast.parse(source, str(path))
        parsed = {"version": version, "syntax": digest(outline(tree)), "names": list(imported_names(tree, name))}
        with suppress(OSError):  # an installed package may be read-only
            write_json(parsed, kept)
    return Module(name, sha256, parsed["syntax"], frozenset(filter(is_own_module, parsed["names"])))


@cache
def parser_version() -> list[str | None]:
    return [
        sys.version,
        *(file_digest(Path(__file__).with_stem(stem)) for stem in ("fingerprint", "syntax", "digests")),
    ]


def imported_names(tree: ast.Module, module: str) -> Iterable[str]:
    """Inside functions too. A name after `from` may be that of a module."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            origin = ".".join([*module.split(".")[: -node.level or 0], *filter(None, [node.module])])
            yield origin
            yield from (f"{origin}.{alias.name}" for alias in node.names)


def module_file(name: str) -> Path:
    return PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py")


@cache
def is_own_module(name: str) -> bool:
    """A class that is imported by its name must not pass for its module, on a file system that ignores case."""
    return name.startswith(f"{PACKAGE.name}.") and name.islower() and module_file(name).is_file()
