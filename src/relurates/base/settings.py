"""What all sections of the config share."""

import importlib
import pkgutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field
from pydantic_core import PydanticCustomError

T = TypeVar("T")


class Section(BaseModel):
    """A mapping in the config. The docstring under each key is its entry in the config reference."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, validate_default=True, defer_build=True)
    # Set by a section that comes in kinds: the package that has a module for each.
    kinds_package: ClassVar[str | None] = None

    @classmethod
    def kinds(cls) -> dict[str, Any]:
        """The subclasses that a config may choose, by their `kind`."""
        found = find_kinds(cls.kinds_package) if cls.kinds_package else {}
        return {kind: section for kind, section in found.items() if issubclass(section, cls)}

    @classmethod
    def known_kind(cls, kind: str) -> str:
        """Validate a key that holds nothing but the name of a kind."""
        if kind not in cls.kinds():
            raise ValueError(f"should be one of {', '.join(cls.kinds())}")
        return kind

    @classmethod
    def kind_of(cls, values: Mapping[str, Any]) -> Any:
        """The subclass that these keys ask for, or None."""
        if "kind" in values:
            return cls.kinds().get(str(values["kind"]))
        return next((section for section in cls.kinds().values() if section.claims(values)), None)

    @classmethod
    def claims(cls, values: Mapping[str, Any]) -> bool:
        """Whether these keys mean this kind, although they name none."""
        return False

    @classmethod
    def choose(cls, values: Any) -> Any:
        """Validate a mapping as the kind that it names."""
        if not isinstance(values, Mapping):
            return values
        if section := cls.kind_of(values):
            return section.model_validate(values)
        raise PydanticCustomError("kind", "should be one of {kinds}", {"kinds": ", ".join(cls.kinds())})


@cache
def find_kinds(package: str) -> dict[str, type[Section]]:
    """Import each module of a package, and collect the sections that it defines with a `kind`."""
    kinds = {}
    for entry in pkgutil.iter_modules(importlib.import_module(package).__path__):
        module = importlib.import_module(f"{package}.{entry.name}")
        for value in vars(module).values():
            is_own_section = isinstance(value, type) and issubclass(value, Section)
            if is_own_section and value.__module__ == module.__name__ and "kind" in value.model_fields:
                kinds[value.model_fields["kind"].default] = value
    return kinds


def as_list(value: Any) -> Any:
    """Read a single value as a list of one."""
    return [value] if isinstance(value, str | int | float) else value


def as_number(value: Any) -> Any:
    """YAML leaves `1e3` as text, which Pydantic would read as a float but not as a whole number."""
    if isinstance(value, str) and "e" in value.lower():
        with suppress(ValueError):
            return float(value)
    return value


# One axis of a grid. Order and repeats carry no meaning, so they cannot change a result.
Axis = Annotated[
    list[T], Field(min_length=1), AfterValidator(lambda values: sorted(set(values))), BeforeValidator(as_list)
]

# Names become folder names and Snakemake wildcards.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$")]
Whole = Annotated[int, BeforeValidator(as_number)]
Count = Annotated[Whole, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
Fraction = Annotated[float, Field(gt=0, lt=1)]
UserFile = Annotated[Path, AfterValidator(Path.expanduser)]
