"""Hashes of values and of files."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest(*values: Any) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:10]


def file_digest(path: str | Path) -> str | None:
    """The file's SHA-256 sum, or None if there is no such file."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 (pathlib triples the time for a large grid)
            return hashlib.file_digest(file, "sha256").hexdigest()
    except FileNotFoundError:
        return None
