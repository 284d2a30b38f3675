"""The revision of each part of the code that decides numbers.

revisions.json declares a revision for each part, beside the fingerprint of the released code that is known to give
it. Code with any other fingerprint is someone's own edit, and counts as a revision of its own.
"""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from relurates.base.fingerprint import Fingerprint

DECLARATIONS = Path(__file__).with_name("revisions.json")


@cache
def declarations() -> dict[str, dict[str, Any]]:
    return json.loads(DECLARATIONS.read_text())


@dataclass(frozen=True)
class Part:
    name: str
    code: Fingerprint

    @cached_property
    def revision(self) -> int | str:
        declared = declarations().get(self.name)
        if declared and declared["fingerprint"] == self.code.value:
            return declared["revision"]
        return f"edited-{self.code.value}"
