"""Check values against a section of the config, and say what is wrong with them."""

import difflib
from collections.abc import Mapping
from typing import Any, get_args, get_origin

from pydantic import ValidationError

from relurates.base.errors import InputError, Place, listing
from relurates.base.meanings import meanings
from relurates.base.settings import Section


def validated[S: Section](section: type[S], values: Mapping[str, Any]) -> S:
    """The error names each bad key, and says what it allows."""
    try:
        return section.model_validate(values)
    except ValidationError as error:
        faults = dict.fromkeys(explain(section, fault, values) for fault in error.errors())
        raise listing((InputError(*fault) for fault in faults), "\n") from None


def explain(root: type[Section], fault: Any, values: Mapping[str, Any]) -> tuple[Place | str, ...]:
    keys, section = locate(root, fault["loc"], values)
    place = Place((*keys, "kind") if fault["type"] == "kind" else tuple(keys))
    reason = reason_for(fault, keys[-1] if keys else "", section)
    return (place, reason) if keys else (reason,)


def reason_for(fault: Any, key: str, section: type[Section]) -> str:
    given = fault["input"]
    match fault["type"]:
        case "extra_forbidden":
            close = difflib.get_close_matches(key.lower(), section.model_fields, n=1)
            hint = f" Did you mean `{close[0]}`?" if close else ""
            return f"unknown key.{hint} Allowed here: {', '.join(section.model_fields)}."
        case "missing" if key in section.model_fields and isinstance(fault["loc"][-1], str):
            return f"missing. {meanings(section)[key]}"
        case "kind":
            return f"{fault['msg']}; got {given.get('kind')!r}."
        case "string_pattern_mismatch":
            return "a name should be at most 64 letters, digits, _ and -, and start with no sign."
        case "model_type" | "model_attributes_type" | "dict_type":
            return f"should be a mapping of keys to values; got {given!r}."
    message = fault["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{message}." if isinstance(given, dict) else f"{message}; got {given!r}."


def locate(section: type[Section], location: tuple[str | int, ...], values: Any) -> tuple[list[str], type[Section]]:
    """Turn Pydantic's location of a fault into config keys, and the section that the last key belongs to."""
    keys: list[str] = []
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
