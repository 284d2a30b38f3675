"""The revision of each part of the code that decides numbers.

revisions.json declares a revision for each part, beside the fingerprint of the released code that is known to give
it. Code with any other fingerprint is someone's own edit, and counts as a revision of its own.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

from relurates.base.digests import digest
from relurates.base.fingerprint import Fingerprint, fingerprint

DECLARATIONS = Path(__file__).with_name("revisions.json")
# Code that fits import, but that decides no number: it plans, stores and reports. A table's readers count only through
# the table that they give.
PLUMBING = (
    "base",
    "sweep",
    "data.reading",
    "data.tabular",
    "data.encoders.keras_encoder",
    "learners.cost",
    "learners.network_cost",
    "problems.data_file",
    "problems.download",
    "problems.user_code",
    "problems.watching",
)
# Within those packages, this one does.
NO_PLUMBING = ("base.seeding",)


@cache
def decides_numbers(module: str) -> bool:
    name = module.partition(".")[2]
    return name in NO_PLUMBING or not any(f"{name}.".startswith(f"{other}.") for other in PLUMBING)


@cache
def declarations() -> dict[str, dict[str, Any]]:
    return json.loads(DECLARATIONS.read_text())


@dataclass(frozen=True)
class Part:
    name: str
    code: Fingerprint

    @classmethod
    def of(cls, name: str, *roots: str | type) -> Self:
        return cls(name, fingerprint(*roots, follows=decides_numbers))

    @cached_property
    def revision(self) -> int | str:
        declared = declarations().get(self.name)
        if declared and declared["fingerprint"] == self.code.value:
            return declared["revision"]
        return f"edited-{self.code.value}"


def code_name(parts: Iterable[Part]) -> str:
    """A short name for the revisions of these parts."""
    return digest({part.name: part.revision for part in parts})
