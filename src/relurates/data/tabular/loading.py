"""From a user's file to features and labels, with a record of all that was decided on the way."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key, listing
from relurates.data.reading.layout import no_column, plain, quoted
from relurates.data.tabular import labels as labelling
from relurates.data.tabular.codes import missing_code
from relurates.data.tabular.files import read_rows
from relurates.data.tabular.keys import NEAR_TWINS, TAKEN_FOR_MISSING, TableKeys
from relurates.data.tabular.media import medium_of
from relurates.data.tabular.pictures import with_pictures
from relurates.data.tabular.roles import MIN_ROWS, identifier_reason, is_coded
from relurates.data.tabular.structure import with_structure
from relurates.data.tabular.table import LEFT_OUT, LoadedTable
from relurates.data.tabular.totals import row_of_total
from relurates.data.tabular.values import (
    MISSING,
    MISSING_FEATURE,
    as_categories,
    as_numbers,
    cleaned,
    decimal_mark,
    typed,
)

MAX_LISTED_FAULTS = 20
# In a shorter table, copied rows are set aside while ids are looked for, since they would make an id repeat.
DEDUPLICATED_ROWS = 10**5
HOW_TO_KEEP = "; list it under `keep` to use it"


@dataclass
class Faults:
    """All that is wrong with a table, to be reported at once."""

    errors: list[InputError] = field(default_factory=list)

    @contextmanager
    def noting(self, prefix: str = "") -> Iterator[None]:
        try:
            yield
        except InputError as error:
            joint = ", " if str(error).startswith("row ") else ": "
            self.errors.append(error.after(prefix + joint) if prefix else error)

    def raise_any(self, keys: TableKeys) -> None:
        shown = self.errors[:MAX_LISTED_FAULTS]
        if len(self.errors) > len(shown):
            shown.append(InputError(f"and {len(self.errors) - len(shown):,} more"))
        if shown:
            separator = " " if len(shown) == 1 else "\n  - "
            raise listing(shown, separator).after(f"{keys.path}:{separator}")


def load(keys: TableKeys, regression: bool | None, frames: Mapping[str, pd.DataFrame] | None = None) -> LoadedTable:
    """With `regression` unset, the label's values decide. `frames` take the place of the files `path` and `test`."""
    loader = Loader(keys, frames or {})
    labels = loader.read_labels(regression)
    features = loader.read_features(labels.index)
    others = loader.other_columns(features)
    loader.faults.raise_any(keys)
    roles = {name: loader.roles.get(name, LEFT_OUT) for name in loader.frame}
    table = LoadedTable(
        features=features,
        labels=labels,
        roles=roles,
        remarks=loader.remarks,
        rows_left_out=loader.rows_left_out,
        is_test=labels.index.isin(loader.test_rows),
        others=others,
        own_types={name: str(own) for name, own in loader.frame.dtypes.items() if own in ("bool", "category")},
    )
    return with_structure(with_pictures(table, keys), keys)


class Loader:
    def __init__(self, keys: TableKeys, frames: Mapping[str, pd.DataFrame]) -> None:
        self.keys = keys
        self.frames = frames
        self.faults = Faults()
        self.roles: dict[str, str] = {}
        self.remarks: dict[str, str] = {}
        self.rows_left_out: dict[str, int] = {}
        self.decimal: str = keys.decimal or "."

        self.read(as_text=keys.decimal == ",")
        if not keys.decimal:
            with self.faults.noting():
                text = {name: column for name, column in self.columns.items() if column.dtype == "str"}
                has_fractions = any(c.dtype == float and (c % 1 > 0).any() for c in self.columns.values())
                self.decimal = decimal_mark(text, self.frame.attrs.get("separator"), has_fractions)
            if self.decimal == "," and len(text) < len(self.columns):
                self.read(as_text=True)  # pandas has taken 1.300 for a fraction
        self.drop_totals()
        self.mask_codes()

    def read(self, as_text: bool) -> None:
        keys = self.keys
        frame, self.test_rows = read_rows(keys, self.frames, as_text)
        self.file_names = list(frame.columns)
        self.check_names()

        self.frame = frame.set_axis(unique_names(self.file_names), axis="columns")
        self.label = next(name for name in self.frame if plain(name) == plain(keys.label))
        self.own_marks = {mark.strip().lower() for mark in keys.missing}
        label_marks = (MISSING | self.own_marks) - {str(value).lower() for value in keys.classes or ()}
        self.columns = {
            name: cleaned(column, label_marks if name == self.label else MISSING_FEATURE | self.own_marks)
            for name, column in self.frame.items()
            if name == self.label or not self.is_listed(name, keys.ignore)
        }

    def drop_totals(self) -> None:
        rows = {row_of_total(column, self.decimal) for column in self.columns.values()} - {None}
        if rows:
            self.columns = {name: column.drop(list(rows)) for name, column in self.columns.items()}
            self.rows_left_out["the numbers are totals of the rows above"] = len(rows)

    def mask_codes(self) -> None:
        for name, column in self.columns.items():
            if self.holds_names(name) or self.is_listed(name, self.keys.keep):
                continue
            numbers = as_numbers(column, self.decimal)
            if (code := missing_code(numbers)) is not None:
                self.columns[name] = column.mask(numbers == code)
                self.remarks[name] = f"{code:g} {TAKEN_FOR_MISSING}"

    def other_columns(self, features: pd.DataFrame) -> pd.DataFrame:
        """Those that are no features, as far as they can be read. A user may well ignore an id or a date."""
        others = {}
        for name in self.frame.columns.drop([self.label, *features]):
            others[name] = cleaned(self.frame[name], MISSING_FEATURE | self.own_marks)[features.index]
            is_time = self.is_listed(name, [self.keys.time] if self.keys.time else [])
            if others[name].dtype == "str":
                with self.faults.noting(f"column {quoted(name)}") if is_time else suppress(InputError):
                    others[name] = typed(others[name], self.decimal, self.keys.day_first)
        return pd.DataFrame(others, features.index)

    def check_names(self) -> None:
        """Without one column for the label, nothing more can be checked."""
        keys = self.keys
        present = [plain(name) for name in self.file_names]
        listed = {"label": [keys.label], "ignore": keys.ignore, "keep": keys.keep, "categories": keys.categories}
        listed |= {"text": keys.text, "images": keys.images}
        listed |= {key: [name] for key, name in (("group", keys.group), ("time", keys.time)) if name}
        for key, names in listed.items():
            absent = [name for name in names if plain(name) not in present]
            self.faults.errors += [no_column(key, name, self.file_names) for name in absent]
        count = present.count(plain(keys.label))
        if count > 1:
            self.faults.errors.append(InputError(f"{count} columns are called {quoted(keys.label)}"))
        if count != 1:
            self.faults.raise_any(keys)

    @staticmethod
    def is_listed(name: str, names: list[str]) -> bool:
        return plain(name) in map(plain, names)

    def holds_names(self, name: str) -> bool:
        return self.is_listed(name, self.keys.categories) or self.frame[name].dtype == "category"

    def parsed(self, name: str) -> pd.Series:
        column = self.columns[name]
        if self.holds_names(name):
            return as_categories(column)
        if column.dtype == "str":
            column = typed(column, self.decimal, self.keys.day_first)
        if column.dtype == "str" and len(self.test_rows):
            self.check_is_text_in_training(name)
        if column.dtype == float and np.isinf(column).any():
            row = column.index[np.isinf(column)][0]
            raise InputError(
                f"row {row}: the value is infinite. Correct it, or list the column under ", Key("ignore"), "."
            )
        return column

    def check_is_text_in_training(self, name: str) -> None:
        """Otherwise a test set that is written in another way would turn numbers or dates into categories."""
        own = self.columns[name].drop(self.test_rows, errors="ignore")
        if own.count() and typed(own, self.decimal, self.keys.day_first).dtype != "str":
            raise InputError(f"it holds numbers or dates, but not in {self.keys.test}. Write both files alike.")

    def read_labels(self, regression: bool | None) -> pd.Series:
        """The labels of the rows that are used."""
        labels = self.columns[self.label]
        is_blank = pd.DataFrame(self.columns).isna().all(axis="columns")
        labels = self.without(labels[~is_blank], "the label is missing")
        self.roles[self.label] = "label"
        with self.faults.noting(f"column {quoted(self.label)}"):
            if labels.empty:
                raise InputError("no row has a label.")
            if regression and self.keys.classes:
                raise InputError(Key("classes"), " is for classification, and this is a regression.")
            if regression is not False and not self.keys.classes:
                is_names = self.holds_names(self.label)
                numbers = pd.Series(np.nan, labels.index) if is_names else as_numbers(labels, self.decimal)
                if regression or labelling.looks_like_regression(numbers):
                    labelling.check_numbers(numbers, labels, self.decimal)
                    return numbers
            self.note_twins(self.label, as_categories(labels), "classes")
            labels = self.without(labelling.as_classes(labels, self.keys.classes), "the label is not among `classes`")
            labelling.check_classes(labels)
            self.note_lone_classes(labels)
        return labels

    def note_lone_classes(self, labels: pd.Series) -> None:
        """A row of means or a mistyped name becomes a class of its own."""
        counts = labels.value_counts(sort=False)
        if len(labels) >= MIN_ROWS and (lone := list(counts.index[counts == 1])):
            remark = f"these classes have a single row, and may be mistakes or summaries: {labelling.listed(lone)}"
            self.remarks[self.label] = "; ".join(filter(None, [self.remarks.get(self.label), remark]))

    def note_twins(self, name: str, categories: pd.Series, kind: str) -> None:
        if twins := labelling.near_twins(categories):
            groups = "; ".join(labelling.listed(names) for names in twins)
            self.remarks[name] = f"{NEAR_TWINS} {kind}, but may be meant as one: {groups}"

    def without(self, labels: pd.Series, reason: str) -> pd.Series:
        if count := int(labels.isna().sum()):
            self.rows_left_out[reason] = count
        return labels.dropna()

    def read_features(self, rows: pd.Index) -> pd.DataFrame:
        candidates = {}
        for name in self.frame.columns.drop(self.label):
            if name not in self.columns:
                self.remarks[name] = "listed under `ignore`"
                continue
            self.columns[name] = self.columns[name][rows]
            if self.columns[name].isna().all():
                self.remarks[name] = "empty"
                continue
            if medium := medium_of(name, self.columns[name], self.keys):
                self.roles[name] = medium
                candidates[name] = self.frame[name][rows].astype("str").str.strip().where(self.columns[name].notna())
                continue
            with self.faults.noting(f"column {quoted(name)}"):
                candidates[name] = self.parsed(name)

        features = pd.DataFrame(candidates, rows)
        distinct_rows = features.drop_duplicates() if len(features) < DEDUPLICATED_ROWS else features.copy(deep=False)
        for position, name in enumerate(candidates):
            if name in self.roles:
                continue
            if reason := self.reason_to_leave_out(name, distinct_rows, position):
                self.remarks[name] = reason + HOW_TO_KEEP
                del features[name]
                continue
            if is_coded(name, features[name]):
                features[name] = as_categories(features[name])
            self.roles[name] = {"f": "number", "M": "date"}.get(features[name].dtype.kind, "category")
            if self.roles[name] == "category":
                self.note_twins(name, features[name], "categories")
        if features.columns.empty and not self.faults.errors:
            remarks = [f"{quoted(name)} is {remark.removesuffix(HOW_TO_KEEP)}" for name, remark in self.remarks.items()]
            advice = (". To use such a column, list it under ", Key("keep"), ".") if candidates else ()
            self.faults.errors.append(
                InputError(f"no column is left as a feature. {'; '.join(remarks)[:500]}", *advice)
            )
        return features

    def reason_to_leave_out(self, name: str, features: pd.DataFrame, position: int) -> str | None:
        if self.is_listed(name, self.keys.keep + self.keys.categories):
            return None
        if name in self.frame.attrs.get("saved_index", ()):
            return "the saved index"
        file_name = self.file_names[self.frame.columns.get_loc(name)]
        if not file_name and position > 0:
            return "it has no name"
        return identifier_reason(file_name, features, position, is_named=self.keys.header is not False)


def unique_names(names: list[str]) -> list[str]:
    """A column without a name, or with that of an earlier one, gets its number."""
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        unique[name if name and name not in unique else f"{name} (column {number})".strip()] = None
    return list(unique)
