"""The formats that a library reads as they are."""

import json
import re
import zipfile
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.parquet
import pyreadstat

from relurates.base.errors import InputError
from relurates.data.reading.contents import Contents, check_size, numbered, read_frame
from relurates.data.reading.layout import Layout
from relurates.data.reading.streams import lines, open_bytes

STATISTICS_READERS: dict[str, Any] = {
    "stata": pyreadstat.read_dta,
    "spss": pyreadstat.read_sav,
    "sas": pyreadstat.read_sas7bdat,
}


def read_parquet(layout: Layout) -> Contents:
    with open_bytes(layout) as file:
        metadata = pyarrow.parquet.read_metadata(file)
        check_size(metadata.num_rows, metadata.num_columns)
        frame = pd.read_parquet(file)
    # A categorical of numbers comes back as numbers.
    saved = (metadata.schema.to_arrow_schema().pandas_metadata or {}).get("columns", [])
    categorical = [column["name"] for column in saved if column["pandas_type"] == "categorical"]
    return read_frame(frame.astype({name: "category" for name in categorical if name in frame}))


def read_feather(layout: Layout) -> Contents:
    with open_bytes(layout) as file:
        return read_frame(pd.read_feather(file))


def read_jsonl(layout: Layout) -> Contents:
    records = {}
    names: set[str] = set()
    for number, line in enumerate(lines(layout), 1):
        if not line.strip():
            continue
        try:
            records[number] = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"row {number} is not valid JSON: {error.msg}") from None
        if not isinstance(records[number], dict):
            raise InputError(f"row {number} should be one JSON object, with a key for each column")
        names.update(records[number])
        check_size(len(records), len(names))
    return Contents(pd.DataFrame(list(records.values()), list(records)))


def read_statistics(layout: Layout) -> Contents:
    """Stata, SPSS or SAS. A column whose values all have labels is a category, by those labels."""
    read = STATISTICS_READERS[str(layout.format)]
    with open_bytes(layout) as file:
        _, metadata = read(file, metadataonly=True)
        check_size(metadata.number_rows or 0, metadata.number_columns)
        file.seek(0)
        frame, metadata = read(file, dates_as_pandas_datetime=True)
    for name, labels in metadata.variable_value_labels.items():
        if frame[name].dropna().isin(labels).all():
            frame[name] = frame[name].map(labels).astype("category")
    return read_frame(frame)


def read_npz(layout: Layout) -> Contents:
    """Each array is a column, or a block of columns if it has more than one axis."""
    with open_bytes(layout) as file:
        if not zipfile.is_zipfile(file):
            raise InputError("it is not a .npz archive")
        file.seek(0)
        with np.load(file, allow_pickle=False) as archive:
            arrays = {name: np.atleast_1d(array) for name, array in archive.items()}
    if len({len(array) for array in arrays.values()}) != 1:
        raise InputError(f"its arrays should have one length, not { {name: len(a) for name, a in arrays.items()} }")
    blocks = []
    for name, array in arrays.items():
        values = array.reshape(len(array), -1)
        check_size(*values.shape)
        names = [name] if values.shape[1] == 1 else [f"{name}[{index}]" for index in range(values.shape[1])]
        blocks.append(pd.DataFrame(values.astype(str) if values.dtype.kind == "S" else values, columns=names))
    return Contents(numbered(pd.concat(blocks, axis="columns")))


def read_libsvm(layout: Layout) -> Contents:
    """The format has no names. The label takes the one that it is given, and the features are x1, x2, and so on."""
    from sklearn.datasets import load_svmlight_file

    queries = [found[1] for line in lines(layout) if (found := re.match(r"\s*[^#\s]+\s+qid:(\d+)", line))]
    with open_bytes(layout) as file:
        features, labels = load_svmlight_file(file)
    check_size(*features.shape)
    frame = pd.DataFrame(features.toarray(), columns=[f"x{index + 1}" for index in range(features.shape[1])])
    if len(queries) == len(frame):
        frame["query_id"] = list(map(int, queries))
    return Contents(numbered(frame.assign(**{layout.label: labels})))
