"""A hash of the package's code that some functions and classes can reach.

It follows names from definition to definition, so it does not matter which file holds one, or what else that file
holds. Of a settings section, only the keys and methods that the reached code names count. Nothing is imported.
"""

import ast
import copy
import importlib.util
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from relurates import HOMES
from relurates.base.digests import digest, file_digest
from relurates.base.errors import ChangedError
from relurates.base.locations import PACKAGE
from relurates.base.syntax import essential_nodes, is_inert, outline

SECTION = ("relurates.base.settings", "Section")
# As a root, it takes in every key and method of the sections that are reached.
ALL_MEMBERS = "all members"


@dataclass(frozen=True)
class Fingerprint:
    """The hash of what the `roots` reach, and the SHA-256 sum of each module that was read for it."""

    roots: tuple[str, ...]
    value: str
    modules: tuple[tuple[str, str | None], ...]

    def verify(self) -> None:
        """Fail if the code on disk no longer has this fingerprint."""
        if all(file_digest(module_file(name)) == sha256 for name, sha256 in self.modules):
            return
        if Walk(cache(Module)).run(self.roots).value != self.value:
            raise ChangedError("the code has changed since this run was planned. Run the same command again.")


def fingerprint(*roots: str | type) -> Fingerprint:
    """Each root is a class, or a definition named as `module:name`."""
    names = tuple(root if isinstance(root, str) else f"{root.__module__}:{root.__name__}" for root in roots)
    return fingerprint_of_names(names)


@cache
def fingerprint_of_names(roots: tuple[str, ...]) -> Fingerprint:
    return Walk(read_module).run(roots)


def module_file(name: str) -> Path:
    path = PACKAGE.parent.joinpath(*name.split("."))
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def is_own_module(name: str) -> bool:
    return name.partition(".")[0] == PACKAGE.name and module_file(name).is_file()


class Statement:
    """A statement, and what it refers to."""

    def __init__(self, node: ast.AST) -> None:
        self.node = node

    @cached_property
    def digest(self) -> str:
        return digest(outline(self.node, keep_imports=False))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return essential_nodes(self.node)

    @cached_property
    def names(self) -> set[str]:
        return {node.id for node in self.nodes if isinstance(node, ast.Name)}

    @cached_property
    def attributes(self) -> set[str]:
        """Strings count too, since `getattr` may take them."""
        strings = {node.value for node in self.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
        return strings | {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}

    @cached_property
    def head(self) -> "Statement":
        """A class without its body."""
        assert isinstance(self.node, ast.ClassDef)
        head = copy.copy(self.node)
        head.body = []
        return Statement(head)

    @cached_property
    def members(self) -> list["Statement"]:
        assert isinstance(self.node, ast.ClassDef)
        return [Statement(node) for node in self.node.body if not is_inert(node, keep_imports=False)]

    @cached_property
    def defines(self) -> list[str]:
        match self.node:
            case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
                return [name]
            case ast.Assign(targets=[ast.Name(id=name)]):
                return [name]
            case ast.Assign(targets=[ast.Tuple(elts=targets)]) if all(isinstance(t, ast.Name) for t in targets):
                return [ast.unparse(target) for target in targets]
        return []


class Module:
    """A module's statements by the name that they define, and where its imported names come from."""

    def __init__(self, name: str) -> None:
        path = module_file(name)
        self.name = name
        self.sha256 = file_digest(path)
        tree = ast.parse(path.read_bytes(), str(path))
        # Statements that define nothing run on import, and are listed under the empty name.
        self.statements: dict[str, list[Statement]] = defaultdict(list)
        for node in tree.body:
            is_guard = isinstance(node, ast.If) and ast.unparse(node.test).startswith(("TYPE_CHECKING", "__name__"))
            if not (is_guard or is_inert(node, keep_imports=False)):
                statement = Statement(node)
                for defined in statement.defines or [""]:
                    self.statements[defined].append(statement)

        package = name if path.name == "__init__.py" else name.rpartition(".")[0]
        self.imports: dict[str, set[tuple[str, str]]] = defaultdict(set)
        for imported in ast.walk(tree):
            if isinstance(imported, ast.Import):
                for alias in imported.names:
                    self.imports[alias.asname or alias.name.partition(".")[0]].add((alias.name, ""))
            elif isinstance(imported, ast.ImportFrom):
                origin = importlib.util.resolve_name("." * imported.level + (imported.module or ""), package)
                for alias in imported.names:
                    self.imports[alias.asname or alias.name].add((origin, alias.name))


read_module = cache(Module)


class Walk:
    """Collects what some roots reach."""

    def __init__(self, read: Callable[[str], Module]) -> None:
        self.read = read
        self.modules: dict[str, Module] = {}
        self.followed: set[tuple[str, str]] = set()
        self.reached: set[str] = set()
        self.attributes: set[str] = set()
        self.takes_all_members = False
        # Members of the sections reached so far that no code has named yet, with their module and their class.
        self.unnamed: list[tuple[Module, str, Statement]] = []

    def run(self, roots: tuple[str, ...]) -> Fingerprint:
        self.takes_all_members = ALL_MEMBERS in roots
        for root in (root for root in roots if root != ALL_MEMBERS):
            module_name, _, name = root.partition(":")
            self.follow(module_name, name)
        while named := [entry for entry in self.unnamed if self.is_named(entry[-1])]:
            self.unnamed = [entry for entry in self.unnamed if entry not in named]
            for module, owner, member in named:
                self.take(module, owner, member)
        sums = tuple((name, module.sha256) for name, module in self.modules.items())
        return Fingerprint(roots, digest(sorted(self.reached)), sums)

    def is_named(self, member: Statement) -> bool:
        is_key = isinstance(member.node, ast.AnnAssign)
        if self.takes_all_members or (is_key and "model_dump" in self.attributes):
            return True
        return any(name in self.attributes or name.startswith("__") for name in member.defines or ["__"])

    def follow(self, module_name: str, name: str, attributes: frozenset[str] = frozenset()) -> None:
        """Take what `name` means in a module. If that is a module itself, take the `attributes` of it."""
        if module_name == PACKAGE.name and name in HOMES:
            module_name = HOMES[name]
        inner = f"{module_name}.{name}" if name else module_name
        if is_own_module(inner):
            for attribute in filter(str.isidentifier, attributes):
                self.follow(inner, attribute, attributes)
            return
        module = self.module(module_name)
        for origin, original in module.imports.get(name, ()):
            if is_own_module(origin):
                self.follow(origin, original, attributes)
            if not is_own_module(origin) or original not in ("", name):
                self.reached.add(f"{name} is {original if is_own_module(origin) else (origin, original)}")
        if name in module.statements:
            self.run_imports(module_name)
            self.define(module, name)
        elif name not in module.imports:
            for origin, _ in module.imports.get("*", ()):
                if is_own_module(origin):
                    self.follow(origin, name, attributes)

    def run_imports(self, module_name: str) -> None:
        """Take what importing a module runs, in it and in its packages."""
        while module_name:
            self.define(self.module(module_name), "")
            module_name = module_name.rpartition(".")[0]

    def module(self, name: str) -> Module:
        self.modules[name] = self.read(name)
        return self.modules[name]

    def define(self, module: Module, name: str) -> None:
        if (module.name, name) in self.followed:
            return
        self.followed.add((module.name, name))
        for position, statement in enumerate(module.statements.get(name, [])):
            label = f"{name} {position}"
            if isinstance(statement.node, ast.ClassDef) and self.is_section(module.name, name):
                self.take(module, label, statement.head)
                self.unnamed += [(module, name, member) for member in statement.members]
            else:
                self.take(module, label, statement)

    def take(self, module: Module, label: str, statement: Statement) -> None:
        self.reached.add(f"{label} {statement.digest}")
        self.attributes |= statement.attributes
        for name in statement.names:
            if name in module.statements or name in module.imports or "*" in module.imports:
                self.follow(module.name, name, frozenset(statement.attributes))

    def is_section(self, module_name: str, name: str) -> bool:
        if (module_name, name) == SECTION:
            return True
        if not is_own_module(module_name):
            return False
        module = self.read(module_name)
        classes = [s.node for s in module.statements.get(name, []) if isinstance(s.node, ast.ClassDef)]
        bases = [(module_name, ast.unparse(base)) for node in classes for base in node.bases]
        return any(self.is_section(*base) for base in [*bases, *module.imports.get(name, ())])
