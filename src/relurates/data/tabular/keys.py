"""What a user says about the columns and rows of their table."""

from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from relurates.base.settings import as_list
from relurates.data.reading.layout import ColumnName, Layout

# Starts the remark on a column whose values differ only in punctuation.
NEAR_TWINS = "these count as different"

Names = Annotated[list[ColumnName], BeforeValidator(as_list)]


def all_different(classes: tuple) -> tuple:
    if len(set(classes)) < len(classes):
        raise ValueError("should be different classes")
    return classes


Classes = Annotated[tuple[str | float | bool, ...], Field(min_length=2), AfterValidator(all_different)]


class TableKeys(Layout):
    """Which columns and rows of a file to use, and how its values are written."""

    classes: Classes | None = None
    """The labels to keep, in the order in which they are numbered. Unset, all of them."""
    ignore: Names = []
    """Columns that are not features."""
    keep: Names = []
    """Columns to use although they look like an id, a row counter or free text."""
    categories: Names = []
    """Columns whose values are names, even where they are numbers."""
    missing: Names = []
    """Further ways in which the file writes a missing value, such as `-9999`."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file, for when its numbers leave that open."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February, for when a column's dates leave that open."""
