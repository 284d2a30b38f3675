"""Numbers, dates and categories as people write them."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.contents import INEXACT
from relurates.data.reading.layout import quoted

MISSING = {"", "na", "n/a", "nan", "null", "?", "#n/a"}
# In a label these could be a class.
MISSING_FEATURE = MISSING | {"none", "-", ".", "nat", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
NUMBER = r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
WRITTEN_NUMBER = r"\(?[$€£]?\s?[+−-]?\d[\d.,' ’]*(?:[eE][+-]?\d+)?\s?[%$€£)-]?"
UNIT = r"(?:[^\W\d_]|[°/])+[23]?"  # such as kg, °C, m/s or m2
FEW_VALUES = 20


def cleaned(column: pd.Series, missing: Collection[str]) -> pd.Series:
    """Without spaces around text, and with NaN for each of the ways to write a missing value."""
    is_too_long_for_floats = pd.api.types.is_integer_dtype(column) and (column.abs() >= INEXACT).any()
    if pd.api.types.is_bool_dtype(column) or is_too_long_for_floats:
        column = column.astype("str")
    if pd.api.types.is_numeric_dtype(column):
        marks = [float(mark) for mark in missing if re.fullmatch(rf"{NUMBER}|[+-]?inf", mark)]
        return column.astype(float).mask(column.isin(marks))
    if pd.api.types.is_datetime64_any_dtype(column):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None)
    text = column.astype("str").str.normalize("NFKC").str.strip()
    return text.mask(text.str.lower().isin(missing))


def without_unit(text: pd.Series) -> pd.Series:
    """If most values are numbers with a unit, take off the commonest unit. A value that lacks it becomes NaN."""
    head = text.dropna().head(100)
    matches = (re.fullmatch(rf"(?>{WRITTEN_NUMBER})({UNIT})", value) for value in head)
    units = Counter(match[1] for match in matches if match)
    if units.total() <= len(head) / 2:
        return text
    [(unit, _)] = units.most_common(1)
    ending = r" ?" + re.sub(r"(?<=\w\w)s$", "s?", unit) + "$"  # 1 day, 2 days
    return text.str.replace(ending, "", regex=True).where(text.str.contains(ending))


def decimal_mark(columns: list[pd.Series], separator: str | None) -> str:
    """The mark that some number in these cleaned columns proves. `1,234` proves nothing."""
    texts = {column.name: column for column in columns if column.dtype == "str"}
    numbers = {name: without_unit(text) for name, text in texts.items()}
    numbers = {name: text[text.str.fullmatch(WRITTEN_NUMBER)] for name, text in numbers.items()}
    numbers = {name: text for name, text in numbers.items() if len(text) > texts[name].count() / 2}
    for mark in ".,":
        # What follows the only such mark, or else what precedes it, cannot be a group of three digits.
        proof = rf"[^{mark}]*(?:[{mark}](?:\d{{1,2}}|\d{{4,}}|\d+[eE].*)|(?:^[+-]?0|\d{{4}})[{mark}]\d+)\D*"
        if any(text.str.fullmatch(proof).any() for text in numbers.values()):
            return mark
    if any(column.dtype == float and (column % 1 > 0).any() for column in columns):
        return "."  # as that column was read
    # A file with commas or tabs between its fields has decimal points unless it shows otherwise.
    doubtful = r"[^.,]*\d[.,]\d{3}\D*" if separator == ";" else r"[^.,]*\d,\d{3}\D*"
    for name, text in numbers.items():
        unclear = text[text.str.fullmatch(doubtful)]
        if len(unclear):
            raise InputError(
                f"column {quoted(name)}, row {unclear.index[0]}: {quoted(unclear.iloc[0])} may hold a decimal mark or "
                "a thousands separator. Set ",
                *(Key("decimal", "."), " or ", Key("decimal", ","), " to say which."),
            )
    return "."


def as_numbers(column: pd.Series, decimal: str) -> pd.Series:
    """A cleaned column as floats, with NaN for what is no number."""
    if column.dtype != "str":
        return column if column.dtype == float else pd.Series(np.nan, column.index)
    text = without_unit(column)
    if decimal == ".":
        with suppress(ValueError):
            return text.astype("float64[pyarrow]").astype(float)
    text = text.str.replace("−", "-").str.strip("$€£% ")
    text = text.str.replace(r"^\([$€£]?(.*)\)$|^(.*\d)-$", r"-\1\2", regex=True)  # as accountants write negatives
    group = "[" + ("." if decimal == "," else ",") + "' ’]"
    is_grouped = text.str.fullmatch(rf"[+-]?[1-9]\d{{0,2}}(?:{group}\d{{3}})+(?:[{decimal}]\d*)?")
    text = text.mask(is_grouped, text.str.replace(group, "", regex=True))
    if decimal == ",":  # a point that is left must not pass for the decimal mark
        text = text.str.replace(".", "!").str.replace(",", ".")
    return text.where(text.str.fullmatch(NUMBER)).astype("float64[pyarrow]").astype(float)


def odd_values(wrong: pd.Series, kind: str) -> str:
    more = f" (nor are {len(wrong) - 1:,} more)" if len(wrong) > 1 else ""
    return f"row {wrong.index[0]}: {quoted(wrong.iloc[0])} is not a {kind}, as the other values are{more}."


def number_kind(decimal: str) -> str:
    return f"number with the decimal mark {decimal!r}"


def as_categories(column: pd.Series) -> pd.Series:
    """Values that differ only in their spelling become the one that is most common."""
    counts = column.value_counts()
    spellings: dict[str, str] = {}
    key_of = key_function(counts.index)
    names = {value: spellings.setdefault(key_of(value), as_name(value)) for value in counts.index}
    return column.map(names).astype("str")


def as_written(column: pd.Series) -> pd.Series:
    """Each value as text, and none merged with another."""
    return column.map({value: as_name(value) for value in column.dropna().unique()}).astype("str")


def as_name(value: object) -> str:
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def key_function(values: Collection[object]) -> Callable[[object], str]:
    """How to tell these values apart. Among words, `1.1` and `1.10` are codes, and differ."""
    are_numbers = all(re.fullmatch(NUMBER, text_key(value).replace(",", ".")) for value in values)
    return number_key if are_numbers else text_key


def text_key(value: object) -> str:
    """One spelling for a value: `Yes`, `true`, `'1'` and `1.0` are the same, whichever YAML or the file wrote."""
    text = str(value).strip().strip("'").casefold()
    text = {"yes": "1", "true": "1", "no": "0", "false": "0"}.get(text, text)
    return re.sub(r"^([+-]?\d+)[.,]0$", r"\1", text)


def number_key(value: object) -> str:
    text = text_key(value)
    number = text.replace(",", ".")
    fits_a_float = re.fullmatch(NUMBER, number) and len(text) < 16
    return repr(float(number)) if fits_a_float else text
