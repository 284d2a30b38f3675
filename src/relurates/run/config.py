"""The whole config, and the message for a bad one."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from relurates.base.errors import InputError
from relurates.base.settings import Section, as_list
from relurates.plots.settings import Figures
from relurates.run.meanings import meanings
from relurates.studies.approximation.study import Approximation
from relurates.studies.construction.study import Construction
from relurates.studies.margin.study import Margin
from relurates.studies.regression.study import Regression
from relurates.studies.study import Study
from relurates.sweep.resources import Resources

StudyName = Literal["margin", "construction", "approximation", "regression"]
STUDIES: tuple[StudyName, ...] = get_args(StudyName)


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
    studies: Annotated[list[StudyName], Field(min_length=1), BeforeValidator(as_list)] = Field(list(STUDIES))
    """What the default target builds."""
    partial: bool = False
    """Train nothing, and [look at the cells that have finished](../docs/reruns.md#looking-at-an-unfinished-sweep)."""
    standalone: bool = False
    """Leave the folder's own `config/config.yaml` unread. `relurates curve` sets this in the config that it writes."""
    resources: Resources = Resources()
    """Limits on memory and time."""
    figures: Figures = Figures()
    """The size of figures and their text."""
    margin: Margin
    """The margin study."""
    construction: Construction = Construction()
    """The construction study."""
    approximation: Approximation = Approximation()
    """The approximation study."""
    regression: Regression = Regression()
    """The regression study."""

    def study(self, name: str) -> Study:
        return getattr(self, name)


def load_config(values: Mapping[str, Any]) -> Config:
    """Validate a parsed config file. The error names each bad key and says what it allows."""
    try:
        return Config.model_validate(values)
    except ValidationError as error:
        messages = [explain(fault, values) for fault in error.errors()]
        raise InputError("\n".join(dict.fromkeys(messages))) from None


def explain(fault: Any, values: Mapping[str, Any]) -> str:
    keys, section = locate(fault["loc"], values)
    key = ".".join(keys)
    given = fault["input"]
    match fault["type"]:
        case "extra_forbidden":
            close = difflib.get_close_matches(keys[-1].lower(), section.model_fields, n=1)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            return f"{key}: unknown key.{hint} Allowed here: {', '.join(section.model_fields)}."
        case "missing" if keys[-1] in section.model_fields and isinstance(fault["loc"][-1], str):
            return f"{key}: missing. {meanings(section)[keys[-1]]}"
        case "kind":
            return f"{key}.kind: {fault['msg']}; got {given.get('kind')!r}."
        case "string_pattern_mismatch":
            return f"{key}: a name should be at most 64 letters, digits, _ and -, and start with no sign."
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"{key}: should be a mapping of keys to values; got {given!r}."
    message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{key}: {message}." if isinstance(given, dict) else f"{key}: {message}; got {given!r}."


def locate(location: tuple[str | int, ...], values: Any) -> tuple[list[str], type[Section]]:
    """Turn Pydantic's location of a fault into config keys, and the section that the last key belongs to."""
    keys: list[str] = []
    section: type[Section] = Config
    owner = section
    is_name = False  # whether the next step is a name that the user chose
    for step in location:
        if step == "[key]":
            break
        keys.append(str(step))
        values = values.get(step) if isinstance(values, Mapping) else None
        if is_name:
            is_name = False
        else:
            owner = section
            field = section.model_fields.get(str(step))
            if not (field and (inner := section_in(field.annotation))):
                break
            section = inner
            is_name = get_origin(field.annotation) is dict
        if not is_name and isinstance(values, Mapping):
            section = section.kind_of(values) or section
    return keys, owner


def section_in(annotation: Any) -> type[Section] | None:
    """The section that a field's type is made of."""
    if isinstance(annotation, type) and issubclass(annotation, Section):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)
