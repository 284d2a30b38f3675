"""Each file format as a data frame whose index numbers the rows."""

import csv
import re
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from relurates.base.errors import InputError, Key
from relurates.data.reading.header import HEAD_ROWS, find_header
from relurates.data.reading.layout import Layout
from relurates.data.reading.text import check_size, open_text, read_text

ENDINGS = dict.fromkeys([".xlsx", ".xlsm", ".xls"], "excel") | {".parquet": "parquet", ".npz": "npz", ".arff": "arff"}
LIBRARY_ERRORS = (csv.Error, zipfile.BadZipFile, XLRDError, CompDocError)


def read_file(layout: Layout, as_text: bool = False) -> pd.DataFrame:
    """With `as_text`, the numbers of a text file stay as they are written."""
    readers = {"excel": read_excel, "parquet": read_parquet, "npz": read_npz, "arff": read_arff, "libsvm": read_libsvm}
    try:
        format_name = layout.format or format_of(layout)
        frame = read_text(layout, as_text) if format_name == "text" else readers[format_name](layout)
        check_size(*frame.shape)
    except UnicodeError as error:
        advice = ("Save it as UTF-8, or set ", Key("encoding"), " or ", Key("format"), ".")
        raise InputError(f"{layout.path}: {error}. ", *advice) from None
    except InputError as error:
        raise error.after(f"{layout.path}: ") from None
    except (ValueError, LookupError, OSError, EOFError, NotImplementedError, *LIBRARY_ERRORS) as error:
        raise InputError(f"{layout.path}: {str(error)[:500]}") from None
    return frame


def format_of(layout: Layout) -> str:
    for ending in layout.path.suffixes[-2:]:
        if ending.lower() in ENDINGS:
            return ENDINGS[ending.lower()]
    with open_text(layout) as file:
        return "libsvm" if re.fullmatch(r"[\d.+-]+( \d+:[\d.eE+-]+)+\s*", file.readline()) else "text"


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.set_axis(range(1, len(frame) + 1)).rename(columns=str)


def read_excel(layout: Layout) -> pd.DataFrame:
    """The first sheet that has the label."""
    engine = "xlrd" if layout.path.suffix.lower() == ".xls" else "openpyxl"
    sheets = pd.read_excel(layout.path, None, header=None, dtype=object, keep_default_na=False, engine=engine)
    heads = {name: sheet[:HEAD_ROWS].map(str).to_numpy().tolist() for name, sheet in sheets.items()}
    name, skipped, names = find_header(heads, layout)
    rows = numbered(sheets[name])[skipped:].replace("", None).dropna(how="all")
    return rows.set_axis(names, axis="columns").infer_objects()


def read_parquet(layout: Layout) -> pd.DataFrame:
    metadata = pyarrow.parquet.read_metadata(layout.path)
    check_size(metadata.num_rows, metadata.num_columns)
    return read_frame(pd.read_parquet(layout.path))


def read_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A frame as pandas users keep it. An index that has a name becomes a column, which is no feature."""
    check_size(*frame.shape)
    saved_index = [str(name) for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.set_axis(frame.columns.to_flat_index(), axis="columns")
    frame = numbered(frame.reset_index(drop=not saved_index, allow_duplicates=True)).infer_objects()
    frame.attrs = {"saved_index": saved_index}
    return frame


def read_npz(layout: Layout) -> pd.DataFrame:
    """Each array is a column, or a block of columns if it has more than one axis."""
    if not zipfile.is_zipfile(layout.path):
        raise InputError("it is not a .npz archive")
    with np.load(layout.path, allow_pickle=False) as archive:
        arrays = {name: np.atleast_1d(array) for name, array in archive.items()}
    if len({len(array) for array in arrays.values()}) != 1:
        raise InputError(f"its arrays should have one length, not { {name: len(a) for name, a in arrays.items()} }")
    blocks = []
    for name, array in arrays.items():
        values = array.reshape(len(array), -1)
        names = [name] if values.shape[1] == 1 else [f"{name}[{index}]" for index in range(values.shape[1])]
        blocks.append(pd.DataFrame(values.astype(str) if values.dtype.kind == "S" else values, columns=names))
    return numbered(pd.concat(blocks, axis="columns"))


def read_arff(layout: Layout) -> pd.DataFrame:
    from scipy.io import arff

    with open_text(layout) as file:
        records, description = arff.loadarff(file)
    frame = pd.DataFrame(records)
    for name, kind in zip(description.names(), description.types(), strict=True):
        if kind == "nominal":
            frame[name] = frame[name].str.decode("utf-8").astype("category")
    return numbered(frame)


def read_libsvm(layout: Layout) -> pd.DataFrame:
    """The format has no names. The label takes the one that it is given, and the features are x1, x2, and so on."""
    from sklearn.datasets import load_svmlight_file

    features, labels = load_svmlight_file(str(layout.path))
    check_size(*features.shape)
    frame = pd.DataFrame(features.toarray(), columns=[f"x{index + 1}" for index in range(features.shape[1])])
    return numbered(frame.assign(**{layout.label: labels}))
