"""Arguments that a config hands to a user's estimator or model."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, BeforeValidator, JsonValue


def read_value(value: Any) -> Any:
    """YAML leaves `1e-3` as text, and `--config` every nested value."""
    if isinstance(value, list):
        return [read_value(item) for item in value]
    if isinstance(value, dict):
        return read_values(value)
    if not isinstance(value, str):
        return value
    if value in ("true", "false", "True", "False", "null", "None"):
        return None if value == "None" else yaml.safe_load(value)
    if re.fullmatch(r"[+-]?\d+", value):
        return int(value)
    with suppress(ValueError):
        return float(value) if re.search(r"\d", value) else value
    return value


def read_values(arguments: dict[str, Any]) -> dict[str, Any]:
    return {name: read_value(value) for name, value in arguments.items()}


def with_keys(value: Any, convert: Callable[[int], Any]) -> Any:
    """Convert each key that is a whole number or spells one. False and True are the classes 0 and 1."""
    if isinstance(value, list):
        return [with_keys(item, convert) for item in value]
    if not isinstance(value, dict):
        return value
    converted = {}
    for key, item in value.items():
        number = read_value(key)
        converted[convert(int(number)) if isinstance(number, int) else key] = with_keys(item, convert)
    return converted


def with_text_keys(arguments: Any) -> Any:
    """As they are stored, since JSON has no other keys."""
    return with_keys(arguments, str)


def with_integer_keys(arguments: dict[str, Any]) -> dict[str, Any]:
    """As the estimator gets them."""
    return with_keys(arguments, int)


Arguments = Annotated[dict[str, JsonValue], BeforeValidator(with_text_keys), AfterValidator(read_values)]
