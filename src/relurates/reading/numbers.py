"""Numbers as people write them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from relurates.base.errors import InputError

NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
MISSING = {"", "na", "n/a", "nan", "null", "none", "?", "-", "#n/a"}
NUMERIC_TYPES = (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal, pa.types.is_boolean, pa.types.is_null)


def is_text(column: pa.Array) -> bool:
    return pa.types.is_string(column.type) or pa.types.is_large_string(column.type)


def matching(columns: list[pa.Array], pattern: str) -> Iterator[tuple[int, int]]:
    """The (column, row) of the first match in each column."""
    for index, column in enumerate(columns):
        if is_text(column) and (row := pc.index(pc.match_substring_regex(column, pattern), True).as_py()) >= 0:
            yield index, row


def decimal_mark(columns: list[pa.Array], names: list[str], rows: np.ndarray, separator: str | None) -> str:
    """The mark that some number proves. `1,234` proves nothing, and is refused if nothing else does."""
    for mark in ".,":
        # What follows the mark, or else what precedes it, cannot be a group of three digits.
        proof = rf"[{mark}](\d{{1,2}}|\d{{4,}}|\d+[eE].*)$|(^[+-]?0?|\d{{4}})[{mark}]\d"
        if any(matching(columns, proof)):
            return mark
    # A file with commas or tabs between its fields has decimal points unless it shows otherwise.
    for index, row in matching(columns, r"\d[.,]\d" if separator == ";" else r"\d,\d"):
        raise InputError(
            f"column {names[index]!r}, row {rows[row]}: {columns[index][row].as_py()!r} may hold a decimal mark "
            'or a thousands separator. Set `decimal: "."` or `decimal: ","`.'
        )
    return "."


def to_numbers(column: pa.Array, name: str, rows: np.ndarray, decimal: str) -> np.ndarray:
    """A feature column as finite floats."""
    if is_text(column):
        values = parse(column, decimal)
    elif any(is_kind(column.type) for is_kind in NUMERIC_TYPES):
        values = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    else:
        raise InputError(f"column {name!r} holds {column.type}, not numbers. List it under `ignore`.")
    for row in np.flatnonzero(~np.isfinite(values))[:1]:
        value = column[row].as_py()
        if str(value).casefold() in MISSING:
            raise InputError(f"column {name!r}, row {rows[row]}: the value is missing. Fill it in or remove the row.")
        raise InputError(
            f"column {name!r}, row {rows[row]}: {value!r} is not a finite number with the decimal mark "
            f"{decimal!r}. Correct it, or list the column under `ignore`."
        )
    return values


def parse(column: pa.Array, decimal: str) -> np.ndarray:
    """Text to floats, with NaN for what is no number."""
    try:
        return with_points(column, decimal).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        pass
    # The slow way, for typographic signs and for digits in groups of three.
    column = pc.replace_substring(column, "−", "-")
    group = "[" + ("." if decimal == "," else ",") + "' ’\u00a0\u202f]"
    grouped = pc.match_substring_regex(column, rf"^[+-]?[1-9]\d{{0,2}}({group}\d{{3}})+([{decimal}]\d*)?$")
    column = pc.if_else(grouped, pc.replace_substring_regex(column, group, ""), column)
    column = with_points(column, decimal)
    column = pc.if_else(pc.match_substring_regex(column, NUMBER), column, None)
    return column.cast(pa.float64()).to_numpy(zero_copy_only=False)


def with_points(column: pa.Array, decimal: str) -> pa.Array:
    """Turn decimal commas into points, and spoil any point that was there before so that it is not misread."""
    if decimal == ".":
        return column
    return pc.replace_substring(pc.replace_substring(column, ".", "!"), ",", ".")
