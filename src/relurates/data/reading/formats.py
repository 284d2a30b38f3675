"""Which reader a file needs, and what a user is told if it fails."""

import csv
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection
from typing import get_args
from xml.etree.ElementTree import ParseError

from pyreadstat import PyreadstatError, ReadstatError
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from relurates.base.errors import InputError, Key
from relurates.data.reading import libraries
from relurates.data.reading.arff import read_arff
from relurates.data.reading.contents import Contents, check_size
from relurates.data.reading.excel import read_excel
from relurates.data.reading.layout import HEAD_ROWS, Format, Layout
from relurates.data.reading.streams import first_lines, inner_ending
from relurates.data.reading.text import read_text

READERS: dict[str, Callable[[Layout], Contents]] = {
    "excel": read_excel,
    "parquet": libraries.read_parquet,
    "feather": libraries.read_feather,
    "jsonl": libraries.read_jsonl,
    **dict.fromkeys(libraries.STATISTICS_READERS, libraries.read_statistics),
    "npz": libraries.read_npz,
    "arff": read_arff,
    "libsvm": libraries.read_libsvm,
}
ENDINGS = {
    **dict.fromkeys([".xlsx", ".xlsm", ".xls"], "excel"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".feather", ".arrow"], "feather"),
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    **dict.fromkeys([".sav", ".zsav"], "spss"),
    ".dta": "stata",
    ".sas7bdat": "sas",
    ".npz": "npz",
    ".arff": "arff",
}
UNSUPPORTED = (
    r"\.(ods|xlsb|numbers|json|xml|html?|pdf|docx?|rds|rda|rdata|mat|h5|hdf5?|h5ad|nc|npy|pkl|pickle|joblib|pt"
    r"|xpt|por|db|sqlite3?|mdb|accdb|dbf|orc|avro|tar|tgz|7z|rar|zst|png|jpe?g)"
)
LIBSVM_ROW = r"[\d.eE+-]+(\s+qid:\d+)?(\s+\d+:[\d.eE+-]+)*+"
READING_ERRORS = (
    *(ValueError, LookupError, OSError, EOFError, OverflowError, RuntimeError, csv.Error, ParseError),
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError, XLRDError, CompDocError, PyreadstatError, ReadstatError),
)


def read_file(layout: Layout, as_text: bool = False, written: Collection[str] = ()) -> Contents:
    """A text file's numbers stay text in the columns that are to be as `written`, and with `as_text` in all."""
    try:
        layout = layout.model_copy(update={"format": layout.format or format_of(layout)})
        if layout.format == "text":
            contents = read_text(layout, as_text, written)
        else:
            contents = READERS[str(layout.format)](layout)
        if contents.frame.columns.empty:
            raise InputError("the file is empty")
        check_size(*contents.frame.shape)
    except UnicodeError as error:
        for_text = ("If it is text, save it as UTF-8 or set ", Key("encoding"))
        for_others = (". If not, ", Key("format"), f" takes {', '.join(get_args(Format)[1:])}.")
        raise InputError(f"{layout.path}: {error}. ", *for_text, *for_others) from None
    except InputError as error:
        raise error.after(f"{layout.path}: ") from None
    except READING_ERRORS as error:
        attempt = f"it cannot be read as {layout.format}: " if layout.format else ""
        raise InputError(f"{layout.path}: {attempt}{str(error)[:500]}") from None
    return contents


def format_of(layout: Layout) -> str:
    ending = inner_ending(layout.path)
    if ending in ENDINGS:
        return ENDINGS[ending]
    if re.fullmatch(UNSUPPORTED, ending):
        one_line_each = (" If each line is one object, set ", Key("format", "jsonl"), ".") if ending == ".json" else ()
        raise InputError(f"{ending} files are not supported. Save the table as CSV or Parquet.", *one_line_each)
    rows = [row for line in first_lines(layout, HEAD_ROWS) if (row := line.partition("#")[0].strip())]
    is_libsvm = any(":" in row for row in rows) and all(re.fullmatch(LIBSVM_ROW, row) for row in rows)
    return "libsvm" if is_libsvm else "text"
