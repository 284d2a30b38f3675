"""Python code reduced to what it computes."""

import ast
import copy
from pathlib import Path
from typing import Any

from relurates.base.digests import digest

MESSAGE_CALLS = {"print", "debug", "info", "warn", "warning", "error", "exception"}
ANNOTATIONS = {"annotation", "returns", "type_comment", "type_params"}


def script_digest(path: Path) -> str:
    """A hash of a Python file that ignores comments, docstrings, messages, annotations and layout."""
    return digest(outline(ast.parse(path.read_bytes(), str(path))))


def outline(node: Any) -> Any:
    """A syntax tree as nested lists, the same in every version of Python."""
    if isinstance(node, ast.AST):
        fields = essential_fields(node)
        return [type(node).__name__, *([name, outline(value)] for name, value in fields)]
    if isinstance(node, list):
        return [outline(item) for item in node]
    return repr(node)


def essential_fields(node: ast.AST) -> list[tuple[str, Any]]:
    """The node's fields, without the empty ones that versions of Python add."""
    if isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
        return [("exc", node.exc.func)]
    if isinstance(node, ast.JoinedStr):
        node = copy.copy(node)
        node.values = [part for part in node.values if getattr(part, "value", None) != ""]
    fields = []
    for name, value in ast.iter_fields(node):
        if isinstance(value, list):
            value = [item for item in value if not is_inert(item)]
        if name not in ANNOTATIONS and value is not None and value != []:
            fields.append((name, value))
    return fields


def is_inert(node: Any) -> bool:
    """Whether this is a docstring or a message."""
    if not isinstance(node, ast.Expr):
        return False
    if isinstance(node.value, ast.Call):
        return is_message(node.value)
    return isinstance(node.value, ast.Constant)


def is_message(call: ast.Call) -> bool:
    """Not if its arguments do something, as in `print(model.fit(x, y))`."""
    name = getattr(call.func, "attr", getattr(call.func, "id", None))
    inner = [node for argument in [*call.args, *call.keywords] for node in ast.walk(argument)]
    return name in MESSAGE_CALLS and not any(isinstance(node, ast.Call | ast.NamedExpr) for node in inner)
