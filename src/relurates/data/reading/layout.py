"""What a user says about how their file is written."""

import difflib
import unicodedata
from typing import Annotated, Literal

from pydantic import Field

from relurates.base.errors import InputError, Key
from relurates.base.settings import Section, UserFile

ColumnName = Annotated[str, Field(coerce_numbers_to_str=True)]
Format = Literal["text", "excel", "parquet", "npz", "arff", "libsvm"]

MAX_VALUES = 10**8  # rows × columns


class Layout(Section):
    """A file with a row for each example."""

    path: UserFile
    """The [file](../docs/tables.md#files)."""
    label: ColumnName
    """The column to predict. Letter case and spaces do not matter."""
    header: bool | None = None
    """`false` for a file without one. Its columns are then named 1, 2, and so on."""
    format: Format | None = None
    """`text`, `excel`, `parquet`, `npz`, `arff` or `libsvm`. Unset, the file's ending decides, or else it is text."""
    encoding: str = "utf-8-sig"
    """The encoding of a text file. The default reads UTF-8 with or without a byte-order mark."""


def plain(name: object) -> str:
    """A column's name without its case, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", str(name)).replace("_", "").split()).casefold()


def quoted(value: object) -> str:
    """A user's text for a message, cut short if it is long."""
    text = str(value)
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def no_column(key: str, name: str, names: list[str]) -> InputError:
    close = difflib.get_close_matches(name, [other[:100] for other in names], n=8, cutoff=0)
    nearest = ", ".join(map(quoted, close))
    return InputError(Key(key), f" names no column: {quoted(name)}. The nearest names are {nearest}.")
