"""Choose a table's columns and rows, and check every value."""

import csv
import unicodedata
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from relurates.base.errors import InputError
from relurates.reading.formats import Sheet, no_column, open_sheet, plain
from relurates.reading.layout import Layout
from relurates.reading.numbers import decimal_mark, is_text, to_numbers

MAX_VALUES = 10**8  # rows × features
# What pandas calls the row index that it saves as a first or an extra column.
INDEX_NAMES = ("unnamed:0", "indexlevel0")


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Report what goes wrong while reading as a fault of this file."""
    try:
        yield
    except UnicodeError as error:
        raise InputError(f"{path}: {error}. Save it as UTF-8, or set `encoding`.") from None
    except (ValueError, LookupError, csv.Error, zipfile.BadZipFile, pa.ArrowException) as error:
        raise InputError(f"{path}: {error}") from None


def choose_columns(sheet: Sheet, layout: Layout) -> tuple[int, list[int]]:
    """The positions of the label and of the features."""
    keys = [plain(name) for name in sheet.names]
    for key, name in [("label", layout.label), *(("ignore", name) for name in layout.ignore)]:
        if plain(name) not in keys:
            raise no_column(key, name, sheet.names)
    if keys.count(plain(layout.label)) > 1:
        raise InputError(f"{keys.count(plain(layout.label))} columns are called {layout.label!r}")
    left_out = {"", *INDEX_NAMES, *map(plain, [layout.label, *layout.ignore])}
    features = [index for index, key in enumerate(keys) if key not in left_out]
    if not features:
        raise InputError("no column is left as a feature")
    # A text file's length is an estimate, so only a clear excess is refused before reading.
    check_size(sheet.rows * 2 // 3 if sheet.separator else sheet.rows, len(features))
    return keys.index(plain(layout.label)), features


def check_size(rows: int, features: int) -> None:
    if rows * features > MAX_VALUES:
        raise InputError(f"{rows:,} or more rows of {features:,} features exceed the limit of {MAX_VALUES:,} values")


def count_features(path: Path, layout: Layout) -> int:
    with naming(path):
        return len(choose_columns(open_sheet(path, layout.label, layout.encoding), layout)[1])


def read_labelled(path: Path, layout: Layout) -> tuple[np.ndarray, np.ndarray]:
    """Features (n, d) in float64, and whether each row is of the second class."""
    with naming(path):
        sheet = open_sheet(path, layout.label, layout.encoding)
        label, features = choose_columns(sheet, layout)
        names, decimal = [sheet.names[index] for index in features], layout.decimal
        classes = Classes(sheet.names[label], layout.classes)
        blocks, labels = [], []
        for rows, columns in filled_rows(sheet):
            codes = classes.encode(columns[label], rows)
            rows, values = rows[codes >= 0], [columns[index].filter(codes >= 0) for index in features]
            mark = decimal or decimal_mark(values, names, rows, sheet.separator)
            decimal = mark if len(rows) else decimal  # type: ignore[assignment]
            numbers = [to_numbers(column, name, rows, mark) for column, name in zip(values, names, strict=True)]
            blocks.append(np.column_stack(numbers))
            labels.append(codes[codes >= 0])
            check_size(sum(map(len, labels)), len(features))
        second = classes.second()
        return np.concatenate(blocks), np.concatenate(labels) == second


def filled_rows(sheet: Sheet) -> Iterator[tuple[np.ndarray, list[pa.Array]]]:
    """The blocks without empty rows, and without spaces around values."""
    for rows, columns in sheet.blocks:
        columns = [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in columns]
        columns = [pc.utf8_trim_whitespace(c) if is_text(c) else c for c in columns]
        filled = [pc.not_equal(c, "").fill_null(False) if is_text(c) else c.is_valid() for c in columns]
        for index, name in list(enumerate(sheet.names))[1:]:
            if not name and (row := pc.index(filled[index], True).as_py()) >= 0:
                raise InputError(f"column {index + 1} has a value in row {rows[row]}, but no name")
        kept = reduce(pc.or_, filled)
        if kept.false_count:
            rows, columns = rows[kept.to_numpy(zero_copy_only=False)], [c.filter(kept) for c in columns]
        yield rows, columns


def class_key(value: object) -> str:
    """One spelling for a label: `Yes`, `true`, `1` and `1.0` are one class, whichever YAML or the file wrote."""
    text = unicodedata.normalize("NFKC", value.decode() if isinstance(value, bytes) else str(value)).strip().casefold()
    text = {"yes": "1", "true": "1", "no": "0", "false": "0"}.get(text, text)
    with suppress(ValueError):
        return repr(float(text.replace(",", ".")))
    return text


class Classes:
    """The classes met so far."""

    def __init__(self, column: str, wanted: tuple[object, object] | None) -> None:
        self.column, self.wanted = column, wanted
        self.codes = {class_key(value): code for code, value in enumerate(wanted or ())}
        self.spellings: dict[str, object] = {}

    def encode(self, column: pa.Array, rows: np.ndarray) -> np.ndarray:
        """A code for each row; -1 for a class that is not wanted."""
        encoded = column.dictionary_encode(null_encoding="encode")
        indices, codes = encoded.indices.to_numpy(), []
        for index, value in enumerate(encoded.dictionary.to_pylist()):
            key = class_key(value)
            if value is None or key in ("", "nan"):
                raise InputError(f"column {self.column!r}, row {rows[indices == index][0]}: the label is missing")
            self.spellings.setdefault(key, value)
            if not self.wanted and self.codes.setdefault(key, len(self.codes)) > 1:
                raise InputError(
                    f"column {self.column!r}, row {rows[indices == index][0]}: a third class, in "
                    f"{list(self.spellings.values())}. Correct it, or pick two with `classes`."
                )
            codes.append(self.codes.get(key, -1))
        return np.array(codes, np.int8)[indices]

    def second(self) -> int:
        """The code of class 1: the second of `classes`, or else the label that sorts last."""
        seen = list(self.spellings.values())
        if not seen:
            raise InputError("there is no row below the header")
        for value in self.wanted or ():
            if class_key(value) not in self.spellings:
                raise InputError(f"column {self.column!r} has no class {value!r}; it has {seen[:10]}")
        if len(self.codes) < 2:
            raise InputError(f"column {self.column!r} has only one class to learn: {seen[0]!r}")
        return 1 if self.wanted else self.codes[max(self.codes)]
