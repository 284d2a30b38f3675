"""Which sheet of a workbook holds the table, and the table in it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import pandas as pd
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils import get_column_letter

from relurates.base.errors import InputError, Key
from relurates.data.reading.contents import Contents, check_size
from relurates.data.reading.guess import Guess
from relurates.data.reading.header import Rows, filled, find_header, no_header
from relurates.data.reading.layout import HEAD_ROWS, Layout, plain, quoted
from relurates.data.reading.sheets import Sheet, sheets_of
from relurates.data.reading.streams import inner_ending, open_bytes

# The values that there are, by column and then by row. Both count from 1.
Cells = dict[int, dict[int, Any]]

BLANK = {None, "", *ERROR_CODES}
# A sheet with fewer rows is more likely a summary.
LEAST_ROWS = 20


def read_excel(layout: Layout) -> Contents:
    with open_bytes(layout) as file:
        sheets = sheets_of(file, inner_ending(layout.path))
        sheet = chosen(sheets, layout)
        others = ", ".join(quoted(other.name) for other in sheets if other is not sheet)[:300]
        try:
            contents = read_sheet(sheet, layout)
        except InputError as error:
            choice = (" (", Key("sheet"), f" chooses another: {others})") if others else ()
            raise error.after(f"sheet {quoted(sheet.name)}", *choice, ": ") from None
    if others and not layout.sheet:
        contents.guesses.insert(0, Guess("sheet", f"the sheet {quoted(sheet.name)} is read, and not {others}"))
    return contents


def chosen(sheets: Sequence[Sheet], layout: Layout) -> Sheet:
    if not layout.sheet:
        return max(sheets, key=lambda sheet: merit(sheet, layout) if sheet.is_visible else -1)
    for is_meant in (lambda name: name == layout.sheet, lambda name: plain(name) == plain(layout.sheet)):
        if found := [sheet for sheet in sheets if is_meant(sheet.name)]:
            return found[0]
    names = ", ".join(quoted(sheet.name) for sheet in sheets)
    raise InputError(Key("sheet"), f" names no sheet: {quoted(layout.sheet)}. The workbook has {names}.")


def merit(sheet: Sheet, layout: Layout) -> int:
    """How much a sheet looks like the table. A codebook has the label's name too, but in one of many like rows."""
    rows = head_of(cells_of(islice(sheet.rows(), 2 * HEAD_ROWS)))
    with suppress(InputError):
        if header := find_header(rows, layout):
            is_long = sum(map(bool, map(filled, rows[header.end :]))) >= LEAST_ROWS
            is_first = all(filled(row) < filled(rows[header.start]) for row in rows[: header.start])
            return 1 + is_long + is_first
    return 0


def cells_of(rows: Iterable[Sequence[Any]]) -> Cells:
    cells: Cells = defaultdict(dict)
    count = 0
    for row, values in enumerate(rows, 1):
        own = [(column, value) for column, value in enumerate(values, 1) if value not in BLANK]
        for column, value in own:
            cells[column][row] = value
        count += bool(own)
        check_size(count, len(cells))
    return dict(sorted(cells.items()))


def head_of(cells: Cells) -> Rows:
    """The first rows as text, without the empty columns."""
    return [[str(column.get(row, "")) for column in cells.values()] for row in range(1, 2 * HEAD_ROWS + 1)]


def read_sheet(sheet: Sheet, layout: Layout) -> Contents:
    cells = cells_of(sheet.rows())
    marks = sheet.marks()
    rows = sorted(set().union(*cells.values()))
    for column, top, bottom in marks.merges:
        if top in cells.get(column, {}):
            cells[column] |= dict.fromkeys(range(top, min(bottom, rows[-1]) + 1), cells[column][top])
    for _, column in marks.unsaved:
        cells.setdefault(column, {})

    head = head_of(cells)
    if not (header := find_header(head, layout)):
        raise no_header([head], layout)
    names = [str(column) for column in cells] if layout.header is False else header.names
    frame = pd.DataFrame(cells, index=[row for row in rows if row > header.end], dtype=object)
    frame = frame.set_axis(names, axis="columns").infer_objects()
    faults = {}
    for column, name in zip(cells, names, strict=True):
        if unsaved := [row for row, own in marks.unsaved if own == column and row > header.end]:
            faults[name] = no_values([f"{get_column_letter(column)}{row}" for row in unsaved])
    return Contents(frame, header.guesses(layout), faults=faults)


def no_values(places: list[str]) -> str:
    more = f" and {len(places) - 3:,} more" if len(places) > 3 else ""
    return (
        f"the file stores no value for the formulas in {', '.join(places[:3])}{more}. "
        "Open it in a spreadsheet program, and save it again."
    )
