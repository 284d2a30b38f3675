"""Each file format as a stream of column blocks."""

import csv
import difflib
import itertools
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from relurates.base.errors import InputError

SEPARATORS = "\t;,|"
HEADER_WITHIN = 100  # lines


@dataclass(frozen=True)
class Sheet:
    """A table's column names, and its blocks as (row numbers, columns)."""

    names: list[str]
    rows: int  # estimated, for a text file
    blocks: Iterable[tuple[np.ndarray, list[pa.Array]]]
    separator: str | None = None


def plain(name: str) -> str:
    """A column's name without its case, spaces and underscores."""
    return "".join(unicodedata.normalize("NFKC", name).replace("_", "").split()).casefold()


def no_column(key: str, name: str, names: list[str]) -> InputError:
    close = difflib.get_close_matches(name, names, n=8, cutoff=0)
    return InputError(f"`{key}` names no column: {name!r}. The nearest names are {', '.join(map(repr, close))}.")


def open_sheet(path: Path, label: str, encoding: str) -> Sheet:
    match path.suffix.lower():
        case ".csv" | ".tsv" | ".txt":
            return open_text(path, label, encoding)
        case ".parquet":
            file = pyarrow.parquet.ParquetFile(path)
            blocks = (block.columns for block in file.iter_batches())
            return Sheet(file.schema_arrow.names, file.metadata.num_rows, numbered(blocks))
        case ".npz":
            return open_arrays(path)
    raise InputError("the name should end in .csv, .tsv, .txt, .parquet or .npz")


def numbered(blocks: Iterable[list[pa.Array]], first: int = 1) -> Iterator[tuple[np.ndarray, list[pa.Array]]]:
    for columns in blocks:
        yield first + np.arange(len(columns[0])), columns
        first += len(columns[0])


def open_arrays(path: Path) -> Sheet:
    """Each array is a column, or a block of columns if it has more than one axis."""
    if not zipfile.is_zipfile(path):
        raise InputError("it is not a .npz archive")
    columns: dict[str, np.ndarray] = {}
    with np.load(path, allow_pickle=False) as archive:
        for name, array in archive.items():
            flat = np.atleast_1d(array).reshape(len(np.atleast_1d(array)), -1)
            single = flat.shape[1] == 1
            columns |= {name if single else f"{name}[{i}]": column for i, column in enumerate(flat.T)}
    lengths = {len(column): name for name, column in columns.items()}
    if len(lengths) != 1:
        raise InputError(f"its arrays should have one length, not { {name: n for n, name in lengths.items()} }")
    [rows] = lengths
    blocks = ([pa.array(c[start : start + 2**16]) for c in columns.values()] for start in range(0, rows, 2**16))
    return Sheet(list(columns), rows, numbered(blocks))


def open_text(path: Path, label: str, encoding: str) -> Sheet:
    with path.open(encoding=encoding) as file:
        head = list(itertools.islice(file, HEADER_WITHIN))
    line, separator, names = find_header(head, label)
    body = [text for text in head[line:] if text.strip(f"{separator} \r\n")]
    rows = path.stat().st_size * len(body) // max(1, len("".join(body).encode(encoding)))
    return Sheet(names, rows, text_blocks(path, encoding, line, separator, len(names)), separator)


def find_header(head: list[str], label: str) -> tuple[int, str, list[str]]:
    """The header is the first line that some separator splits into the label and other names."""
    readings = [
        (number, separator, next(csv.reader([line], delimiter=separator, skipinitialspace=True), []))
        for number, line in enumerate(head, 1)
        for separator in SEPARATORS
    ]
    for number, separator, names in readings:
        if plain(label) in map(plain, names) and sum(map(bool, names)) > 1:
            return number, separator, [name.strip() for name in names]
    if not "".join(head).strip():
        raise InputError("the file is empty")
    raise no_column("label", label, max((names for *_, names in readings), key=lambda n: sum(map(bool, n))))


def text_blocks(
    path: Path, encoding: str, header: int, separator: str, count: int
) -> Iterator[tuple[np.ndarray, list[pa.Array]]]:
    """All fields as text, numbered as a spreadsheet numbers its rows."""
    ragged = []

    def note(row: pyarrow.csv.InvalidRow) -> str:
        ragged.append(row)
        return "skip"

    names = [str(index) for index in range(count)]
    reader = pyarrow.csv.open_csv(
        path,
        pyarrow.csv.ReadOptions(
            use_threads=False, block_size=2**22, skip_rows=header, column_names=names, encoding=encoding
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=note
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
    )

    def blank_rows() -> list[int]:
        for row in ragged:
            if row.text.strip(f"{separator} \t"):
                raise InputError(f"row {row.number} has {row.actual_columns} fields, but the header has {count}")
        return [row.number for row in ragged]

    for numbers, columns in numbered((block.columns for block in reader), header + 1):
        left_out = np.array(blank_rows(), int)
        yield numbers + np.searchsorted(left_out - np.arange(len(left_out)), numbers, side="right"), columns
    blank_rows()
