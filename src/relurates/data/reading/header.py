"""Find the header among a file's first rows, below any title."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from relurates.base.errors import InputError, Key
from relurates.data.reading.guess import Guess
from relurates.data.reading.layout import Layout, is_among, no_column, plain, quoted

Rows = Sequence[list[str]]

MOST_HEADER_ROWS = 4
# With fewer values below it, a field cannot be told from them.
LEAST_VALUES = 10
NO_HEADER = (" If the file has no header, set ", Key("header", False), ", and give the label's column by its number.")


@dataclass(frozen=True)
class Header:
    start: int  # how many rows precede it
    end: int  # how many rows precede the data
    names: list[str]

    def guesses(self, layout: Layout) -> list[Guess]:
        if layout.header_rows or layout.header is False or self.end == 1:
            return []
        rows = f"row {self.end} is" if self.end == self.start + 1 else f"rows {self.start + 1} to {self.end} are"
        return [Guess("header_rows", f"{rows} taken for the header")]


def filled(fields: list[str]) -> int:
    return sum(bool(field.strip()) for field in fields)


def is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?", field.strip()))


def usual_length(rows: Rows) -> int:
    """The median number of fields, in the later rows that are not empty."""
    lengths = [len(row) for row in rows if any(map(str.strip, row))]
    later = sorted(lengths[len(lengths) // 2 :])
    return later[len(later) // 2] if later else 0


def find_header(rows: Rows, layout: Layout) -> Header | None:
    """None if these rows are no table that has the label."""
    if layout.header is False:
        return numbered_columns(rows)
    if layout.header_rows:
        own = [row for number, row in enumerate(rows, 1) if number in layout.header_rows]
        if not any(has_label(row, layout.label) for row in own):
            return None
        return Header(min(layout.header_rows) - 1, max(layout.header_rows), joined_names(own, layout.label))
    start = row_of_names(rows, layout.label)
    if start is None:
        return None
    if layout.header is None and is_data(rows, start, layout.label):
        raise InputError(f"{quoted(layout.label)} is a value in row {start + 1}, not a name.", *NO_HEADER)
    end = start + 1
    label_column = position(rows[start], layout.label)
    while end < min(start + MOST_HEADER_ROWS, len(rows)) and continues_header(rows[end:], label_column):
        end += 1
    return Header(start, end, joined_names(rows[start:end], layout.label))


def no_header(readings: Sequence[Rows], layout: Layout) -> InputError:
    """Why none of these ways to read the first rows has a header."""
    if not any(filled(row) for rows in readings for row in rows):
        return InputError("the file is empty")
    if layout.header is False:
        return InputError("no row has two fields. Separate them by commas, semicolons, tabs, bars or spaces")
    rows = next((rows for rows in readings if usual_length(rows) > 1), [[""]])
    least = usual_length(rows) - 1
    rows = rows[min(layout.header_rows, default=1) - 1 :]
    names = next((row for row in rows if len(row) >= least and filled(row) > 1), [""])
    absent = no_column("label", layout.label, [name.strip() for name in names])
    return InputError(*absent.args, *((" Check ", Key("header_rows"), ".") if layout.header_rows else NO_HEADER))


def numbered_columns(rows: Rows) -> Header | None:
    count = usual_length(rows)
    start = next((index for index, row in enumerate(rows) if len(row) >= count and filled(row) > 1), None)
    if count < 2 or start is None:
        return None
    return Header(start, start, [str(number) for number in range(1, count + 1)])


def has_label(row: list[str], label: str) -> bool:
    return is_among(label, row) and filled(row) > 1


def position(row: list[str], label: str) -> int:
    return [plain(field) for field in row].index(plain(label))


def row_of_names(rows: Rows, label: str) -> int | None:
    """The first row that has the label's name, unless that is a title above a far fuller row with the name."""
    least = usual_length(rows) / 2
    found = (index for index, row in enumerate(rows) if len(row) >= least and has_label(row, label))
    first = next(found, None)
    if first is None or filled(rows[first]) >= least:
        return first
    below = rows[first + 1 :]
    fuller = (index for index in found if filled(rows[index]) > filled(rows[first]))
    return next((index for index in fuller if not is_data(below, index - first - 1, label)), first)


def is_data(rows: Rows, index: int, label: str) -> bool:
    """Whether the row in which the label's name stands is one of the table's rows, and no header."""
    row = rows[index]
    column = position(row, label)
    others = [other for other in [*rows[:index], *rows[index + 1 :]] if len(other) == len(row) and other != row]
    numbers = [field.strip() for field in row if is_number(field)]
    if is_number(row[column]):  # a header only if it numbers the columns, as pandas does
        return not any(numbers == [str(start + count) for count in range(len(numbers))] for start in (0, 1))
    recurs = any(plain(other[column]) == plain(label) for other in others)
    follows_numbers = any(len(above) == len(row) and sum(map(is_number, above)) > 1 for above in rows[:index])
    return (recurs and bool(numbers or index)) or (follows_numbers and bool(numbers))


def continues_header(rows: Rows, label_column: int) -> bool:
    """Whether the first of these rows holds units or questions: words that do not belong in their columns."""
    labels = [plain(row[label_column]) if label_column < len(row) else "" for row in rows]
    if any(map(is_number, rows[0])) or (labels[0] and labels[0] in labels[1:]):
        return False
    strangers = 0
    for field, *below in zip_longest(*rows, fillvalue=""):
        values = [plain(value) for value in below if value.strip()]
        strangers += bool(field.strip()) and plain(field) not in values and is_regular(values)
    return strangers > filled(rows[0]) / 2


def is_regular(values: list[str]) -> bool:
    """Whether a column holds numbers, or a few words again and again."""
    if len(values) < LEAST_VALUES:
        return False
    return sum(map(is_number, values)) > 0.8 * len(values) or len(set(values)) <= len(values) / 4


def joined_names(rows: Rows, label: str) -> list[str]:
    """A name that stands above several columns is completed by what stands below it. Any other stays as it is."""
    columns = [[field.strip() for field in column] for column in zip_longest(*rows, fillvalue="")]
    tops = []
    spanning = ""
    for top, *below in columns:
        spanning = top or (spanning if any(below) else "")
        tops.append(spanning)
    counts = Counter(tops)
    names = []
    for top, (own_top, *below) in zip(tops, columns, strict=True):
        lower = next(filter(None, below), "")
        is_complete = (top and counts[top] == 1) or plain(own_top) == plain(label)
        if is_among(label, below):
            names.append(label)
        else:
            names.append(top if is_complete else f"{top} {lower}".strip())
    return names
