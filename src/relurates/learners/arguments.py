"""Arguments that a config hands to a user's estimator or model."""

import re
from contextlib import suppress
from typing import Annotated, Any

import yaml
from pydantic import AfterValidator, JsonValue


def read_value(value: Any) -> Any:
    """YAML leaves `1e-3` as text, and `--config` every nested value."""
    if isinstance(value, list):
        return [read_value(item) for item in value]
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


Arguments = Annotated[dict[str, JsonValue], AfterValidator(read_values)]
