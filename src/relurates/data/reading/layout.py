"""What a user says about how their file is written."""

import difflib
import unicodedata
from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from relurates.base.errors import InputError, Key
from relurates.base.settings import Section, UserFile, Whole, as_list

ColumnName = Annotated[str, Field(coerce_numbers_to_str=True)]
Format = Literal["text", "excel", "parquet", "feather", "jsonl", "stata", "spss", "sas", "npz", "arff", "libsvm"]

HEAD_ROWS = 100  # among which the header is looked for
RowNumbers = Annotated[list[Annotated[Whole, Field(ge=1, le=HEAD_ROWS)]], BeforeValidator(as_list)]


class Layout(Section):
    """A file with a row for each example."""

    path: UserFile
    """The [file](../docs/tables.md#files)."""
    label: ColumnName
    """The column to predict. Letter case and spaces do not matter."""
    header: bool | None = None
    """`false` for a file without one. Its columns are then named 1, 2, and so on."""
    header_rows: RowNumbers = []
    """The numbers of the [header's rows](../docs/tables.md#the-header), counted from 1. The data start below them."""
    sheet: ColumnName | None = None
    """The name of a workbook's sheet. Unset, the first visible one that holds a table with the label."""
    quotes: bool | None = None
    """`false` if a quotation mark in a text file is an ordinary character, and never encloses a field."""
    format: Format | None = None
    """One of the [formats](../docs/tables.md#files). Unset, the file's ending decides, or else it is text."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file. The default reads UTF-8 with or without a byte-order mark."""

    @model_validator(mode="after")
    def has_one_header(self) -> Self:
        if self.header is False and self.header_rows:
            raise ValueError("`header_rows` has no effect in a file without a header. Leave it out")
        return self


def plain(name: object) -> str:
    """A column's name without its case, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", str(name)).replace("_", "").split()).casefold()


def is_among(name: object, names: Iterable[object]) -> bool:
    return plain(name) in map(plain, names)


def quoted(value: object) -> str:
    """A user's text for a message, cut short if it is long."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def no_column(key: str, name: str, names: list[str]) -> InputError:
    close = difflib.get_close_matches(name, [other[:100] for other in names], n=8, cutoff=0)
    nearest = ", ".join(map(quoted, close))
    return InputError(Key(key), f" names no column: {quoted(name)}. The nearest names are {nearest}.")
