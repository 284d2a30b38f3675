"""What a user says about their file."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from relurates.base.settings import Section

ColumnName = Annotated[str, Field(coerce_numbers_to_str=True)]
Label = str | float | bool


def two_different(classes: tuple) -> tuple:
    if classes[0] == classes[1]:
        raise ValueError("should be two different classes")
    return classes


class Layout(Section):
    """Which columns and rows of a file to use, and how it is written."""

    label: ColumnName
    """The column that holds the class. Letter case and spaces do not matter."""
    classes: Annotated[tuple[Label, Label], AfterValidator(two_different)] | None = None
    """The two labels to keep, if the column has more."""
    ignore: list[ColumnName] = []
    """Columns that are not features, such as a row number."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file, for when its numbers leave that open."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file. The default reads UTF-8 with or without a byte-order mark."""
