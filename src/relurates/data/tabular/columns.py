"""A file's columns, cleaned, with what the keys and the file as a whole say about how to read each."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.guess import Guess
from relurates.data.reading.layout import no_column, plain, quoted
from relurates.data.tabular.codes import missing_codes
from relurates.data.tabular.faults import Faults
from relurates.data.tabular.files import read_rows
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.names import reason_for_names
from relurates.data.tabular.parsing import typed
from relurates.data.tabular.values import (
    MISSING,
    MISSING_FEATURE,
    as_categories,
    as_numbers,
    as_written,
    cleaned,
    decimal_mark,
)

KEYS_OF_COLUMNS = ("label", "ignore", "keep", "categories", "text", "images", "missing_codes", "group", "time")


class Columns:
    """`frame` has all of them as they were read. `cleaned` has those that are not ignored."""

    def __init__(self, keys: TableKeys, frames: Mapping[str, pd.DataFrame], faults: Faults) -> None:
        self.keys = keys
        self.frames = frames
        self.faults = faults
        self.decimal: str = keys.decimal or "."
        self.own_marks = {mark.strip().lower() for mark in keys.missing}
        self.listed = {key: {plain(name): name for name in names_under(keys, key)} for key in KEYS_OF_COLUMNS}

        self.read(as_text=keys.decimal == ",")
        if not keys.decimal:
            self.find_decimal_mark()

    def is_listed(self, name: str, *keys: str) -> bool:
        return any(self.listed[key] and plain(name) in self.listed[key] for key in keys)

    def is_declared(self, name: str) -> bool:
        """Whether the user or the file says that the column holds categories."""
        return self.is_listed(name, "categories") or name in self.categoricals

    def holds_names(self, name: str) -> bool:
        return name in self.seeming_names or self.is_declared(name)

    def read(self, as_text: bool) -> None:
        self.contents, self.test_rows = read_rows(self.keys, self.frames, as_text)
        self.guesses = list(self.contents.guesses)
        self.file_names = list(self.contents.frame.columns)
        self.check_columns()

        self.frame = self.contents.frame.set_axis(unique_names(self.file_names), axis="columns")
        self.categoricals = set(self.frame.select_dtypes("category"))
        self.label = next(name for name in self.frame if self.is_listed(name, "label"))
        self.cleaned = {
            name: cleaned(column, self.missing_marks(name))
            for name, column in self.frame.items()
            if name == self.label or not self.is_listed(name, "ignore")
        }
        self.seeming_names = {
            name: reason
            for name, column in self.cleaned.items()
            if not self.is_listed(name, "keep", "time") and not self.is_declared(name)
            if (reason := reason_for_names(column))
        }

    def check_columns(self) -> None:
        """Without one column for the label, or with values that could not be read, nothing more can be checked."""
        present = [plain(name) for name in self.file_names]
        for key, names in self.listed.items():
            absent = [name for name in names.values() if plain(name) not in present]
            self.faults.errors += [no_column(key, name, self.file_names) for name in absent]
        count = present.count(plain(self.keys.label))
        if count > 1:
            self.faults.errors.append(InputError(f"{count} columns are called {quoted(self.keys.label)}"))
        unread = {name: fault for name, fault in self.contents.faults.items() if not self.is_listed(name, "ignore")}
        self.faults.errors += [InputError(f"column {quoted(name)}: {fault}") for name, fault in unread.items()]
        if count != 1 or unread:
            self.faults.raise_any()

    def missing_marks(self, name: str) -> set[str]:
        if name == self.label:
            return (MISSING | self.own_marks) - {str(value).lower() for value in self.keys.classes or ()}
        return ({""} if self.is_declared(name) else MISSING_FEATURE) | self.own_marks

    def find_decimal_mark(self) -> None:
        columns = [column for name, column in self.cleaned.items() if not self.holds_names(name)]
        is_all_text = all(column.dtype == "str" for column in columns)
        with self.faults.noting():
            self.decimal = decimal_mark(columns, self.contents.separator)
        if self.decimal == "," and not is_all_text and self.contents.separator:
            self.read(as_text=True)  # pandas has taken 1.300 for a fraction, and 0.25 may now disprove the comma
            self.find_decimal_mark()
        elif self.decimal == ",":
            self.guesses.append(Guess("decimal", "a comma in a number is read as the decimal mark"))

    def mask_codes(self) -> None:
        names = [name for name in self.cleaned if not self.holds_names(name) and not self.is_listed(name, "keep")]
        numbers = {name: as_numbers(self.cleaned[name], self.decimal) for name in names}
        confirmed = [name for name in names if self.is_listed(name, "missing_codes")]
        for name, codes in missing_codes(numbers, confirmed).items():
            self.cleaned[name] = self.cleaned[name].mask(numbers[name].isin(codes))
            if name not in confirmed:
                self.guesses.append(Guess("keep", f"the code {codes[0]:.15g} is taken for a missing value", name))

    def as_names(self, name: str, column: pd.Series) -> pd.Series:
        if reason := self.seeming_names.get(name):
            self.guesses.append(Guess("keep", f"{reason} are read as names", name))
        return as_written(column) if self.holds_names(name) else as_categories(column)

    def as_feature(self, name: str, column: pd.Series) -> pd.Series:
        if self.holds_names(name):
            return self.as_names(name, column)
        parsed, guesses = typed(column, self.decimal, self.keys, self.is_listed(name, "keep"))
        self.guesses += guesses
        if parsed.dtype == "str" and len(self.test_rows):
            self.check_is_text_in_training(column)
        if parsed.dtype == float and np.isinf(parsed).any():
            row = parsed.index[np.isinf(parsed)][0]
            raise InputError(
                f"row {row}: the value is infinite. Correct it, or list the column under ", Key("ignore"), "."
            )
        return parsed

    def check_is_text_in_training(self, column: pd.Series) -> None:
        """Otherwise a test set that is written in another way would turn numbers or dates into categories."""
        own = column.drop(self.test_rows, errors="ignore")
        if own.count() and typed(own, self.decimal, self.keys)[0].dtype != "str":
            raise InputError(f"it holds numbers or dates, but not in {self.keys.test}. Write both files alike.")

    def as_other(self, name: str, rows: pd.Index) -> pd.Series:
        """A column that is no feature, as far as it can be read. A user may well ignore an id or a date."""
        column = cleaned(self.frame[name], MISSING_FEATURE | self.own_marks)[rows]
        is_time = self.is_listed(name, "time")
        if is_time or not reason_for_names(column):
            with self.faults.noting(f"column {quoted(name)}") if is_time else suppress(InputError):
                column, _ = typed(column, self.decimal, self.keys)
        return column

    def note_merged_gaps(self, name: str, column: pd.Series) -> None:
        """`None` may be an answer, and an empty cell the lack of one."""
        gaps = self.frame[name][column.index[column.isna()]]
        marks = set(gaps.astype("str").fillna("").str.strip())
        words = sorted(mark for mark in marks if mark.lower() in MISSING_FEATURE - MISSING - self.own_marks)
        if words and len(marks) > 1:
            finding = f"the missing values include {', '.join(map(quoted, words))}"
            self.guesses.append(Guess("categories", finding, name))


def names_under(keys: TableKeys, key: str) -> list[str]:
    value = getattr(keys, key) or []
    return [value] if isinstance(value, str) else value


def unique_names(names: list[str]) -> list[str]:
    """A column without a name, or with that of an earlier one, gets its number."""
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique[name if name and name not in unique else f"{name} (column {number})".strip()] = None
    return list(unique)
