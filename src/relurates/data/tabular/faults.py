"""All that is wrong with a table, to be reported at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from relurates.base.errors import InputError, listing

MAX_LISTED_FAULTS = 20


@dataclass
class Faults:
    path: Path
    errors: list[InputError] = field(default_factory=list)

    @contextmanager
    def noting(self, prefix: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            joint = ", " if str(error).startswith("row ") else ": "
            self.errors.append(error.after(prefix + joint) if prefix else error)

    def raise_any(self) -> None:
        shown = self.errors[:MAX_LISTED_FAULTS]
        if len(self.errors) > len(shown):
            shown.append(InputError(f"and {len(self.errors) - len(shown):,} more"))
        if shown:
            separator = " " if len(shown) == 1 else "\n  - "
            raise listing(shown, separator).after(f"{self.path}:{separator}")
