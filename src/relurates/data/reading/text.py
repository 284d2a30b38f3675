"""Text files with a separator between fields."""

import csv
import gzip
import itertools
import re
import warnings
from typing import IO

import pandas as pd

from relurates.base.errors import InputError
from relurates.data.reading.header import HEAD_ROWS, filled, find_header
from relurates.data.reading.layout import MAX_VALUES, Layout

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", SPACES)


def open_text(layout: Layout) -> IO[str]:
    opener = gzip.open if layout.path.suffix.lower() == ".gz" else open
    return opener(layout.path, "rt", encoding=layout.encoding)


def split(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == SPACES else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def read_text(layout: Layout, as_text: bool) -> pd.DataFrame:
    """Rows are numbered as a spreadsheet numbers them. Unless `as_text`, pandas parses plain numbers as it reads."""
    csv.field_size_limit(2**31 - 1)
    with open_text(layout) as file:
        head = list(itertools.islice(file, HEAD_ROWS))
    readings = {separator: [split(line, separator) for line in head] for separator in SEPARATORS}
    separator, skipped, names = find_header(readings, layout)
    body = [row for row in readings[separator][skipped:] if filled(row)]
    if not body:
        raise InputError("there is no row below the header")
    line_length = len("".join(head)) / len(head)
    least_rows = int(2 / 3 * layout.path.stat().st_size / line_length)  # later lines may be longer
    check_size(least_rows, len(names))

    with open_text(layout) as file, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        for _ in range(skipped):
            next(file)
        try:
            frame = pd.read_csv(
                file,
                sep=r"\s+" if separator == SPACES else separator,
                names=range(max(len(names), *map(len, body)) + 1),
                nrows=MAX_VALUES // len(names) + 1,
                dtype=str if as_text or separator == ";" else None,
                keep_default_na=False,
                na_values=[""],
                skipinitialspace=True,
                skip_blank_lines=False,
            )
        except pd.errors.ParserError as error:
            raise InputError(explain(str(error), skipped)) from None
    if any(pd.api.types.is_object_dtype(dtype) for dtype in frame.dtypes):  # numbers in one part, and text in another
        return read_text(layout, as_text=True)
    frame.index += skipped + 1
    frame = frame.dropna(how="all")
    if len(names) in frame and frame[len(names)].notna().all() and layout.header is not False:
        names = ["", *names]  # R writes no name above its row names
    check_rows(frame, layout, separator, len(names))
    frame = frame.iloc[:, : len(names)].set_axis(names, axis="columns")
    frame.attrs["separator"] = separator
    return frame


def explain(message: str, skipped: int) -> str:
    """pandas counts from the first row that it was given."""
    if found := re.search(r"EOF inside string starting at row (\d+)", message):
        return f"row {skipped + int(found[1]) + 1} opens a quote that is never closed"
    if found := re.search(r"in line (\d+), saw (\d+)", message):
        return f"row {skipped + int(found[1])} has {found[2]} fields, more than the header"
    return message


def check_rows(frame: pd.DataFrame, layout: Layout, separator: str, count: int) -> None:
    """pandas fills a short row up, and takes the rows between two stray quotes for one field."""
    long_rows = frame.index[frame.iloc[:, count:].notna().any(axis="columns")]
    if len(long_rows):
        row = long_rows[0]
        raise InputError(f"row {row} has {frame.loc[row].last_valid_index() + 1} fields, but the header has {count}")
    for _, column in frame.select_dtypes("str").items():
        for row, text in column[column.str.contains("\n", regex=False)].items():
            if text.count(separator) >= count - 1 and separator != SPACES:
                raise InputError(f"row {row} opens a quote that runs on into later rows")
    last = frame.iloc[:, :count].dropna(axis="columns", how="all").iloc[:, -1]
    if suspects := set(frame.index[last.isna()]):
        with open_text(layout) as file:
            rows = (
                (split(line, SPACES) for line in file) if separator == SPACES else csv.reader(file, delimiter=separator)
            )
            for number, fields in enumerate(rows, 1):
                if number in suspects and filled(fields) > 1 and len(fields) <= last.name:
                    raise InputError(f"row {number} has {len(fields)} fields, but the header has {count}")


def check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_VALUES:
        raise InputError(f"{rows:,} or more rows of {columns:,} columns exceed the limit of {MAX_VALUES:,} values")
