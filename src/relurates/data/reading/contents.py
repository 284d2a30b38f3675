"""What a reader gives, and how large that may be."""

from dataclasses import dataclass, field

import pandas as pd

from relurates.base.errors import InputError
from relurates.data.reading.guess import Guess

MAX_VALUES = 10**8  # rows × columns
MAX_COLUMNS = 10**5  # each takes about a millisecond to judge, however few rows it has
EXACT_DIGITS = 15  # a float tells whole numbers apart up to this length
INEXACT = 10**EXACT_DIGITS


@dataclass
class Contents:
    frame: pd.DataFrame  # whose index numbers the rows, for messages
    guesses: list[Guess] = field(default_factory=list)
    separator: str | None = None  # of a text file
    saved_index: list[str] = field(default_factory=list)  # the columns that were a frame's index
    faults: dict[str, str] = field(default_factory=dict)  # by column. They do no harm if it is ignored


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"its {columns:,} columns exceed the limit of {MAX_COLUMNS:,}")
    if rows * columns > MAX_VALUES:
        raise InputError(f"{rows:,} or more rows of {columns:,} columns exceed the limit of {MAX_VALUES:,} values")


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(range(1, len(frame) + 1)).rename(columns=str)


def read_frame(frame: pd.DataFrame) -> Contents:
    """A frame as pandas users keep it. An index that has a name becomes a column, which is no feature."""
    check_size(*frame.shape)
    saved_index = [str(name) for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.set_axis(frame.columns.to_flat_index(), axis="columns")
    frame = numbered(frame.reset_index(drop=not saved_index, allow_duplicates=True)).infer_objects()
    frame.attrs = {}
    return Contents(frame, saved_index=saved_index)
