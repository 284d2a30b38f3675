"""What was decided about a user's file without being told. Planning imports this."""

from dataclasses import dataclass
from typing import Literal

Setting = Literal["sheet", "header_rows", "quotes", "decimal", "day_first", "last_year"]
ColumnList = Literal["keep", "categories"]


@dataclass(frozen=True)
class Guess:
    key: Setting | ColumnList | None  # that overrules it. With none, only an edit of the file does
    finding: str  # a clause that starts with a plain word, so that no spreadsheet takes it for a formula
    column: str | None = None  # None for the file as a whole
    # Whether it could change the answer. If not, the report has it only in its table of columns.
    matters: bool = True

    @property
    def advice(self) -> str:
        match self.key:
            case None:
                return "If that is wrong, correct the file"
            case "keep" | "categories":
                return f"To overrule this, list the column under `{self.key}`"
            case _:
                return f"To overrule this, set `{self.key}`"
