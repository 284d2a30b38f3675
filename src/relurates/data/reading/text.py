"""Text files with a separator between fields."""

import csv
import itertools
import re
import warnings
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.contents import INEXACT, MAX_VALUES, Contents, check_size
from relurates.data.reading.guess import Guess
from relurates.data.reading.header import Header, filled, find_header, no_header
from relurates.data.reading.layout import HEAD_ROWS, Layout, plain
from relurates.data.reading.streams import first_lines, lines, open_text

SPACES = " "
SEPARATORS = ("\t", ";", ",", "|", SPACES)
BLOCK = 2**20  # characters
ZERO_PADDED = re.compile(r"0(?<![\w.:/+-]0)\d++(?![\w.:/-])")
OPEN_QUOTE = re.compile(r'(?:^|\t)"(?:[^"]|"")*+$')
QUOTE_ADVICE = (". Close it or, if no field of the file is enclosed in quotes, set ", Key("quotes", False), ".")


@dataclass(frozen=True)
class Dialect:
    separator: str
    has_quoting: bool

    @property
    def options(self) -> dict[str, Any]:
        return {"skipinitialspace": True, "quoting": csv.QUOTE_MINIMAL if self.has_quoting else csv.QUOTE_NONE}

    def reader(self, source: Iterable[str], strict: bool = False) -> Any:
        if self.separator == SPACES:
            source = (line.replace("\t", " ").strip() for line in source)
        return csv.reader(source, delimiter=self.separator, strict=strict, **self.options)


def read_text(layout: Layout, as_text: bool, written: Collection[str] = ()) -> Contents:
    """Rows are numbered as a spreadsheet numbers them.

    Unless `as_text`, pandas parses plain numbers as it reads, except in the columns that are to stay as `written`.
    """
    csv.field_size_limit(2**31 - 1)
    head = first_lines(layout, 2 * HEAD_ROWS)
    dialect, header, body = find_dialect(head, layout)
    names = header.names
    check_size(least_rows(head, layout), len(names))
    has_padding = scan(layout, len(names))

    width = max(len(names), *map(len, body)) + 1
    check_size(0, width - 1)
    as_text = as_text or dialect.separator == ";"
    frame = parse(layout, dialect, header, names=range(width), dtype=str if as_text else None)
    if any(pd.api.types.is_object_dtype(dtype) for dtype in frame.dtypes):  # numbers in one part, and text in another
        return read_text(layout, as_text=True)
    if frame[len(names)].notna().all() and layout.header is not False:
        names = ["", *names]  # R writes no name above its row names
    check_rows(frame, layout, dialect, len(names))

    listed = {plain(name) for name in written}
    asked = [index for index, name in enumerate(names) if plain(name) in listed]
    codes = possible_codes(frame, has_padding)
    if not as_text and (again := sorted({*asked, *codes})):
        text = parse(layout, dialect, header, names=range(width), dtype=dict.fromkeys(again, str))
        for index in again:
            if index in asked or text[index].str.match(r"0\d|\d{16}").any():
                frame[index] = text[index]

    guesses = header.guesses(layout)
    if layout.quotes is None and not dialect.has_quoting:
        guesses.append(Guess("quotes", "quotation marks are read as ordinary characters, since one is left open"))
    return Contents(frame.iloc[:, : len(names)].set_axis(names, axis="columns"), guesses, dialect.separator)


def least_rows(head: list[str], layout: Layout) -> int:
    """How many rows the file's size implies. Later lines may be longer than these."""
    line_length = len("".join(head)) / len(head)
    return int(2 / 3 * layout.path.stat().st_size / line_length)


def find_dialect(head: list[str], layout: Layout) -> tuple[Dialect, Header, list[list[str]]]:
    """The first under which there is a header. Also gives that, and the first rows below it."""
    readings = []
    for separator in SEPARATORS:
        has_quoting = layout.quotes
        if has_quoting is None:
            has_quoting = separator != "\t" or not has_stray_quote(head, layout)
        dialect = Dialect(separator, has_quoting)
        rows = list(dialect.reader(head))
        if header := find_header(rows, layout):
            if body := [row for row in rows[header.end :] if filled(row)]:
                return dialect, header, body
            raise InputError("there is no row below the header")
        readings.append(rows)
    raise no_header(readings, layout)


def has_stray_quote(head: list[str], layout: Layout) -> bool:
    """Many programs write tabs without quoting. Then a line that leaves a quote open is whole, and so is the next."""
    tabs = max((line.count("\t") for line in head), default=0)
    if not tabs:
        return False
    check_size(least_rows(head, layout), head[-1].count("\t") + 1)
    whole_lines = (line for line in lines(layout) if line != "\n")
    for line in whole_lines:
        if '"' in line and OPEN_QUOTE.search(line):
            return line.count("\t") == next(whole_lines, line).count("\t") == tabs
    return False


def scan(layout: Layout, columns: int) -> bool:
    """Hold the whole file to the limits before it is parsed. Returns whether it has a number with a leading zero."""
    has_padding = False
    rows = 0
    for block in lines(layout, BLOCK):
        rows += block.count("\n")
        check_size(rows - HEAD_ROWS, columns)
        has_padding = has_padding or bool(ZERO_PADDED.search(block))
    return has_padding


def possible_codes(frame: pd.DataFrame, has_padding: bool) -> list[int]:
    """The columns of whole numbers from which parsing may have dropped digits."""
    numbers = frame.select_dtypes("number").dropna(axis="columns", how="all")
    if not has_padding:
        numbers = numbers.loc[:, numbers.max() >= INEXACT]
    return [index for index, column in numbers.items() if not (column % 1 > 0).any()]


def parse(layout: Layout, dialect: Dialect, header: Header, **options: Any) -> pd.DataFrame:
    with open_text(layout) as file, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        list(itertools.islice(dialect.reader(file), header.end))
        try:
            frame = pd.read_csv(
                file,
                sep=r"\s+" if dialect.separator == SPACES else dialect.separator,
                nrows=MAX_VALUES // len(header.names) + 1,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                **dialect.options,
                **options,
            )
        except pd.errors.ParserError as error:
            raise explained(str(error), header.end) from None
    frame.index += header.end + 1
    return frame.dropna(how="all")


def explained(message: str, skipped: int) -> InputError:
    """pandas counts from the first row that it was given."""
    if found := re.search(r"EOF inside string starting at row (\d+)", message):
        return InputError(f"row {skipped + int(found[1]) + 1} opens a quote that is never closed", *QUOTE_ADVICE)
    if found := re.search(r"in line (\d+), saw (\d+)", message):
        return InputError(f"row {skipped + int(found[1])} has {found[2]} fields, more than the header")
    return InputError(message)


def check_rows(frame: pd.DataFrame, layout: Layout, dialect: Dialect, count: int) -> None:
    """pandas fills a short row up, and takes the rows between two stray quotes for one field."""
    if any(column.str.contains("\n", regex=False).any() for _, column in frame.select_dtypes("str").items()):
        check_quotes(layout, dialect)
    long_rows = frame.index[frame.iloc[:, count:].notna().any(axis="columns")]
    if len(long_rows):
        row = long_rows[0]
        raise InputError(f"row {row} has {frame.loc[row].last_valid_index() + 1} fields, but the header has {count}")
    last = frame.iloc[:, :count].dropna(axis="columns", how="all").iloc[:, -1]
    if suspects := set(frame.index[last.isna()]):
        for number, fields in enumerate(dialect.reader(lines(layout)), 1):
            if number in suspects and filled(fields) > 1 and len(fields) <= last.name:
                raise InputError(f"row {number} has {len(fields)} fields, but the header has {count}")


def check_quotes(layout: Layout, dialect: Dialect) -> None:
    """A row may take several lines only if it is valid CSV."""
    reader = dialect.reader(lines(layout), strict=True)
    for row in itertools.count(1):
        first_line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > first_line:
                raise InputError(f"row {row} opens a quote that runs on into later rows", *QUOTE_ADVICE) from None
