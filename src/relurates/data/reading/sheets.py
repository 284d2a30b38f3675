"""The sheets of both kinds of Excel workbook, behind one interface."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO, Any
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import xlrd
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries


@dataclass
class Marks:
    """What a sheet's values do not show. Rows and columns count from 1."""

    merges: list[tuple[int, int, int]] = field(default_factory=list)  # first column, first row and last row
    unsaved: list[tuple[int, int]] = field(default_factory=list)  # row and column of each formula without a value


class XlsxSheet:
    def __init__(self, sheet: Any) -> None:
        self.sheet = sheet
        self.name: str = sheet.title
        self.is_visible: bool = sheet.sheet_state == "visible"

    def rows(self) -> Iterator[Sequence[Any]]:
        self.sheet.reset_dimensions()  # or else one far cell makes every row as long as its own
        return self.sheet.iter_rows(values_only=True)

    def marks(self) -> Marks:
        """openpyxl tells these only if it holds all cells in memory, so they come from the sheet's XML."""
        marks = Marks()
        with self.sheet._get_source() as source:
            for _, element in ElementTree.iterparse(source):
                if element.tag.endswith("}mergeCell"):
                    column, top, _, bottom = range_boundaries(element.attrib["ref"])
                    marks.merges.append((column, top, bottom))
                elif element.tag.endswith("}row"):
                    formulas = element.iterfind("{*}c[@r]/{*}f/..")
                    unsaved = (cell for cell in formulas if not cell.findtext("{*}v") and cell.get("t") != "str")
                    marks.unsaved += [coordinate_to_tuple(cell.attrib["r"]) for cell in unsaved]
                    element.clear()
        return marks


class XlsSheet:
    def __init__(self, sheet: Any) -> None:
        self.sheet = sheet
        self.name: str = sheet.name
        self.is_visible: bool = not sheet.visibility

    def rows(self) -> Iterator[Sequence[Any]]:
        frame = pd.read_excel(self.sheet.book, self.name, header=None, dtype=object, na_filter=False, engine="xlrd")
        return iter(frame.where(frame.notna(), None).to_numpy().tolist())

    def marks(self) -> Marks:
        return Marks([(left + 1, top + 1, bottom) for top, bottom, left, _ in self.sheet.merged_cells])


Sheet = XlsxSheet | XlsSheet


def sheets_of(file: IO[bytes], ending: str) -> Sequence[Sheet]:
    if ending == ".xls":
        return [XlsSheet(sheet) for sheet in xlrd.open_workbook(file_contents=file.read(), formatting_info=True)]
    book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [XlsxSheet(sheet) for sheet in book.worksheets]
