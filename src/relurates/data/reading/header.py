"""Find the header among a file's first rows, below any title."""

import re
from collections.abc import Mapping, Sequence

from relurates.base.errors import InputError, Key
from relurates.data.reading.layout import Layout, no_column, plain, quoted

Rows = Sequence[list[str]]

HEAD_ROWS = 100
NO_HEADER = (" If the file has no header, set ", Key("header", False), ", and give the label's column by its number.")


def filled(fields: list[str]) -> int:
    return sum(bool(field.strip()) for field in fields)


def is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?", field.strip()))


def find_header(readings: Mapping[str, Rows], layout: Layout) -> tuple[str, int, list[str]]:
    """Choose among `readings` of the first rows. Returns one's key, how many rows precede the data, and the names."""
    if not any(filled(row) for rows in readings.values() for row in rows):
        raise InputError("the file is empty")
    if layout.header is False:
        key = max(readings, key=lambda key: usual_length(readings[key]) > 1)
        count = usual_length(readings[key])
        full_rows = [index for index, row in enumerate(readings[key]) if len(row) >= count and filled(row) > 1]
        if not full_rows:
            raise InputError("no row has two fields. Separate them by commas, semicolons, tabs, bars or spaces")
        return key, full_rows[0], [str(number) for number in range(1, count + 1)]
    for key, rows in readings.items():
        for index, row in enumerate(rows):
            is_title = filled(row) < usual_length(rows[index + 1 :]) / 2
            if plain(layout.label) in map(plain, row) and filled(row) > 1 and not is_title:
                if layout.header is None and is_data(rows, index, layout.label):
                    raise InputError(f"{quoted(layout.label)} is a value in row {index + 1}, not a name.", *NO_HEADER)
                return key, index + 1, [name.strip() for name in row]
    rows = next((rows for rows in readings.values() if usual_length(rows) > 1), [[""]])
    names = next((row for row in rows if len(row) >= usual_length(rows) - 1 and filled(row) > 1), rows[0])
    absent = no_column("label", layout.label, [name.strip() for name in names])
    raise InputError(*absent.args, *NO_HEADER)


def usual_length(rows: Rows) -> int:
    """The median number of fields, in the later rows that are not empty."""
    lengths = [len(row) for row in rows if filled(row)]
    later = sorted(lengths[len(lengths) // 2 :])
    return later[len(later) // 2] if later else 0


def is_data(rows: Rows, index: int, label: str) -> bool:
    """Whether the row in which the label's name stands is one of the table's rows, and no header."""
    row = rows[index]
    column = [plain(field) for field in row].index(plain(label))
    others = [other for other in [*rows[:index], *rows[index + 1 :]] if len(other) == len(row) and other != row]
    numbers = [field.strip() for field in row if is_number(field)]
    if is_number(row[column]):  # a header only if it numbers the columns, as pandas does
        return not any(numbers == [str(start + count) for count in range(len(numbers))] for start in (0, 1))
    recurs = any(plain(other[column]) == plain(label) for other in others)
    follows_numbers = any(len(above) == len(row) and sum(map(is_number, above)) > 1 for above in rows[:index])
    return (recurs and bool(numbers or index)) or (follows_numbers and bool(numbers))
