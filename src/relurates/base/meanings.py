"""What each key of the config means, from the docstring under it.

Pydantic can collect these too, but would then parse the source of every section at the start of every job.
"""

import ast
import inspect
from functools import cache
from itertools import pairwise

from relurates.base.settings import Section


@cache
def meanings(section: type[Section]) -> dict[str, str]:
    """By key, those of inherited keys included."""
    found: dict[str, str] = {}
    for base in reversed(section.__bases__):
        if issubclass(base, Section):
            found |= meanings(base)
    [definition] = ast.parse(inspect.getsource(section)).body
    assert isinstance(definition, ast.ClassDef)
    for pair in pairwise(definition.body):
        match pair:
            case ast.AnnAssign(target=ast.Name(id=key)), ast.Expr(value=ast.Constant(value=str(docstring))):
                found[key] = inspect.cleandoc(docstring)
    return found
