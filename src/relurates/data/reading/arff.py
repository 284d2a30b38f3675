"""Weka's format. SciPy's reader refuses valid files that have spaces, double quotes or letters beyond ASCII."""

import re
from collections.abc import Iterator

import pandas as pd

from relurates.base.errors import InputError
from relurates.data.reading.contents import Contents, check_size
from relurates.data.reading.layout import Layout, quoted
from relurates.data.reading.streams import lines

QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{|\w+)")
# As in Weka, several separators in a row are one.
VALUE = re.compile(rf"{QUOTED}|[^,\s][^,\t]*")


def read_arff(layout: Layout) -> Contents:
    stripped = enumerate(map(str.strip, lines(layout)), 1)
    statements = ((number, line) for number, line in stripped if line and not line.startswith("%"))
    attributes = read_attributes(statements)
    rows = {}
    for number, line in statements:
        if line.startswith("{"):
            raise InputError(f"row {number} is sparse, and only dense ARFF is supported")
        rows[number] = [None if value.strip() == "?" else unquoted(value) for value in VALUE.findall(line)]
        if len(rows[number]) != len(attributes):
            raise InputError(f"row {number} has {len(rows[number])} values for {len(attributes)} attributes")
        check_size(len(rows), len(attributes))

    frame = pd.DataFrame(list(rows.values()), list(rows), range(len(attributes)), dtype="str")
    for index, (name, kind) in enumerate(attributes):
        if kind == "{":
            frame[index] = frame[index].astype("category")
        elif kind in ("numeric", "real", "integer"):
            frame[index] = as_floats(frame[index], name)
    return Contents(frame.set_axis([name for name, _ in attributes], axis="columns"))


def read_attributes(statements: Iterator[tuple[int, str]]) -> list[tuple[str, str]]:
    """Each one's name and type. The type of a nominal one is `{`."""
    attributes: list[tuple[str, str]] = []
    for _, line in statements:
        if line.lower().startswith("@data"):
            return attributes
        if found := ATTRIBUTE.match(line):
            attributes.append((unquoted(found[1]), found[2].lower()))
    raise InputError("it has no line @data, and so is no ARFF file")


def unquoted(value: str) -> str:
    if re.fullmatch(QUOTED, value):
        return re.sub(r"""\\(['"\\%])""", r"\1", value[1:-1])
    return value.strip()


def as_floats(column: pd.Series, name: str) -> pd.Series:
    wrong = column[pd.to_numeric(column, errors="coerce").isna() & (column.str.lower() != "nan")].dropna()
    if len(wrong):
        raise InputError(f"column {quoted(name)}, row {wrong.index[0]}: {quoted(wrong.iloc[0])} is not a number")
    return column.astype(float)
