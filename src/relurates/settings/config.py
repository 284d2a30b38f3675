"""The whole config, and the message for a bad one."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, ValidationError

from relurates.errors import InputError
from relurates.settings.approximation import Approximation
from relurates.settings.base import Section, as_list
from relurates.settings.construction import Construction
from relurates.settings.margin import Margin
from relurates.settings.regression import Regression
from relurates.settings.resources import Resources

Study = Literal["margin", "construction", "approximation", "regression"]
STUDIES: tuple[Study, ...] = get_args(Study)


def plain_folder(path: Path) -> Path:
    if set(str(path)) & set("{}<>"):
        raise ValueError("should not hold { } < or >, which Snakemake reads as placeholders")
    path = path.expanduser()
    if path.exists() and not path.is_dir():
        raise ValueError("should be a folder")
    return path


class Config(Section):
    """The top level."""

    results: Annotated[Path, AfterValidator(plain_folder)] = Path("results")
    """The output folder."""
    studies: Annotated[list[Study], Field(min_length=1), BeforeValidator(as_list)] = Field(list(STUDIES))
    """What the default target builds."""
    partial: bool = False
    """Train nothing, and build tables and figures from the cells that have finished."""
    resources: Resources = Resources()
    """Limits on memory and time."""
    margin: Margin
    """The margin study."""
    construction: Construction = Construction()
    """The construction study."""
    approximation: Approximation = Approximation()
    """The approximation study."""
    regression: Regression = Regression()
    """The regression study."""


def load_config(values: Mapping[str, Any]) -> Config:
    """Validate a parsed config file. The error names each bad key and says what it allows."""
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        raise InputError("\n".join(dict.fromkeys(map(explain, error.errors())))) from None


def explain(fault: Any) -> str:
    keys, section = locate(fault["loc"])
    key, given = ".".join(keys), fault["input"]
    match fault["type"]:
        case "extra_forbidden":
            close = difflib.get_close_matches(keys[-1].lower(), section.model_fields, n=1)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            return f"{key}: unknown key.{hint} Allowed here: {', '.join(section.model_fields)}."
        case "missing" if keys[-1] in section.model_fields and isinstance(fault["loc"][-1], str):
            return f"{key}: missing. {section.model_fields[keys[-1]].description}"
        case "union_tag_invalid" | "union_tag_not_found":
            return f"{key}.kind: should be one of {', '.join(kinds())}; got {given.get('kind')!r}."
        case "string_pattern_mismatch":
            return f"{key}: a name should be at most 64 letters, digits, _ and -, and start with no sign."
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"{key}: should be a mapping of keys to values; got {given!r}."
    message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{key}: {message}." if isinstance(given, dict) else f"{key}: {message}; got {given!r}."


def locate(location: tuple[str | int, ...]) -> tuple[list[str], type[BaseModel]]:
    """Turn Pydantic's location, which also names union members, into config keys and their section."""
    keys: list[str] = []
    section: type[BaseModel] = Config
    owner = section
    steps = iter(location)
    for step in steps:
        if step == "[key]":
            break
        keys.append(str(step))
        owner = section
        field = section.model_fields.get(str(step))
        inner = sections_in(field.annotation) if field else []
        if not inner:
            break
        if getattr(field and field.annotation, "__origin__", None) is dict:
            keys += [str(name) for name in [next(steps, None)] if name is not None]
        section = inner[0] if len(inner) == 1 else kinds().get(str(next(steps, "")), section)
    return keys, owner


def sections_in(annotation: Any) -> list[type[BaseModel]]:
    """The sections that a field's type is made of."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [section for part in get_args(annotation) for section in sections_in(part)]


def kinds() -> dict[str, type[BaseModel]]:
    """The section of each kind of problem."""
    sections = sections_in(Margin.model_fields["problems"].annotation)
    return {get_args(section.model_fields["kind"].annotation)[0]: section for section in sections}
