"""From a user's file to features and labels, with a record of all that was decided on the way."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.guess import Guess
from relurates.data.reading.layout import quoted
from relurates.data.tabular import labels as labelling
from relurates.data.tabular.codes import ask_about_codes
from relurates.data.tabular.columns import Columns
from relurates.data.tabular.faults import Faults
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.media import medium_of
from relurates.data.tabular.pictures import with_pictures
from relurates.data.tabular.roles import MIN_ROWS, identifier_reason, is_coded
from relurates.data.tabular.structure import with_structure
from relurates.data.tabular.table import LEFT_OUT, LoadedTable
from relurates.data.tabular.times import as_durations
from relurates.data.tabular.totals import row_of_total
from relurates.data.tabular.values import as_categories, as_numbers

# In a shorter table, copied rows are set aside while ids are looked for, since they would make an id repeat.
DEDUPLICATED_ROWS = 10**5
HOW_TO_KEEP = "; list it under `keep` to use it"


def load(keys: TableKeys, regression: bool | None, frames: Mapping[str, pd.DataFrame] | None = None) -> LoadedTable:
    """With `regression` unset, the label's values decide. `frames` take the place of the files `path` and `test`."""
    loader = Loader(keys, frames or {})
    columns = loader.columns
    labels = loader.read_labels(regression)
    features = loader.read_features(labels.index)
    other_names = columns.frame.columns.drop([columns.label, *features])
    others = pd.DataFrame({name: columns.as_other(name, labels.index) for name in other_names}, labels.index)
    loader.faults.raise_any()
    table = LoadedTable(
        features=features,
        labels=labels,
        roles={name: loader.roles.get(name, LEFT_OUT) for name in columns.frame},
        remarks=loader.remarks,
        rows_left_out=loader.rows_left_out,
        is_test=labels.index.isin(columns.test_rows),
        others=others,
        own_types={name: str(own) for name, own in columns.frame.dtypes.items() if own in ("bool", "category")},
    )
    table = with_structure(with_pictures(table, keys), keys)
    # How an id is read changes nothing.
    ids = loader.ids | {name for name, role in table.roles.items() if role == "group"}
    table.guesses = [guess for guess in columns.guesses if guess.column not in ids]
    return table


class Loader:
    """Chooses the rows, and gives each column its role."""

    def __init__(self, keys: TableKeys, frames: Mapping[str, pd.DataFrame]) -> None:
        self.keys = keys
        self.faults = Faults(keys.path)
        self.roles: dict[str, str] = {}
        self.remarks: dict[str, str] = {}
        self.rows_left_out: dict[str, int] = {}
        self.ids: set[str] = set()

        self.columns = Columns(keys, frames, self.faults)
        self.label = self.columns.label
        self.drop_totals()
        self.columns.mask_codes()

    def drop_totals(self) -> None:
        columns = self.columns
        rows = {row_of_total(column, columns.decimal) for column in columns.cleaned.values()} - {None}
        if rows:
            columns.cleaned = {name: column.drop(list(rows)) for name, column in columns.cleaned.items()}
            self.rows_left_out["the numbers are totals of the rows above"] = len(rows)

    def read_labels(self, regression: bool | None) -> pd.Series:
        """The labels of the rows that are used."""
        labels = self.columns.cleaned[self.label]
        is_blank = pd.DataFrame(self.columns.cleaned).isna().all(axis="columns")
        labels = self.without(labels[~is_blank], "the label is missing")
        self.roles[self.label] = "label"
        with self.faults.noting(f"column {quoted(self.label)}"):
            if labels.empty:
                raise InputError("no row has a label.")
            if regression and self.keys.classes:
                raise InputError(Key("classes"), " is for classification, and this is a regression.")
            if not self.keys.classes and (numbers := self.as_amounts(labels, regression)) is not None:
                return numbers
            names = self.columns.as_names(self.label, labels)
            self.note_twins(self.label, names, "classes")
            labels = self.without(labelling.as_classes(names, self.keys.classes), "the label is not among `classes`")
            labelling.check_classes(labels)
            self.note_lone_classes(labels)
        return labels

    def as_amounts(self, labels: pd.Series, regression: bool | None) -> pd.Series | None:
        """The labels of a regression, or None if they are classes."""
        columns = self.columns
        if columns.is_declared(self.label) or (columns.holds_names(self.label) and not regression):
            numbers = pd.Series(np.nan, labels.index)
        elif labels.dtype == "str" and (durations := as_durations(labels)):
            numbers, _ = durations
        else:
            numbers = as_numbers(labels, columns.decimal)
        is_kept = columns.is_listed(self.label, "keep")
        if not is_kept:
            ask_about_codes(numbers)
        if not (labelling.looks_like_regression(numbers) if regression is None else regression):
            return None
        labelling.check_numbers(numbers, labels, columns.decimal)
        if regression is None and not is_kept:
            labelling.ask_about_numbered_classes(numbers)
        return numbers

    def note_lone_classes(self, labels: pd.Series) -> None:
        """A row of means or a mistyped name becomes a class of its own."""
        counts = labels.value_counts(sort=False)
        if len(labels) >= MIN_ROWS and (lone := list(counts.index[counts == 1])):
            finding = f"these classes have a single row, and may be mistakes or summaries: {labelling.listed(lone)}"
            self.columns.guesses.append(Guess(None, finding, self.label))

    def note_twins(self, name: str, categories: pd.Series, kind: str) -> None:
        if twins := labelling.near_twins(categories):
            groups = "; ".join(labelling.listed(names) for names in twins)
            finding = f"these count as different {kind}, but may be meant as one: {groups}"
            self.columns.guesses.append(Guess(None, finding, name))

    def without(self, labels: pd.Series, reason: str) -> pd.Series:
        if count := int(labels.isna().sum()):
            self.rows_left_out[reason] = count
        return labels.dropna()

    def read_features(self, rows: pd.Index) -> pd.DataFrame:
        candidates = self.candidates(rows)
        features = pd.DataFrame(candidates, rows)
        distinct_rows = features.drop_duplicates() if len(features) < DEDUPLICATED_ROWS else features.copy(deep=False)
        for position, name in enumerate(candidates):
            if name in self.roles:
                continue
            if reason := self.reason_to_leave_out(name, distinct_rows, position):
                self.remarks[name] = reason + HOW_TO_KEEP
                self.ids.add(name)
                del features[name]
                continue
            if is_coded(name, features[name]):
                features[name] = as_categories(features[name])
            self.give_role(name, features[name])
        if features.columns.empty and not self.faults.errors:
            remarks = [f"{quoted(name)} is {remark.removesuffix(HOW_TO_KEEP)}" for name, remark in self.remarks.items()]
            advice = (". To use such a column, list it under ", Key("keep"), ".") if candidates else ()
            self.faults.errors.append(
                InputError(f"no column is left as a feature. {'; '.join(remarks)[:500]}", *advice)
            )
        return features

    def candidates(self, rows: pd.Index) -> dict[str, pd.Series]:
        """The columns that are neither ignored nor empty, each as what it holds."""
        columns = self.columns
        candidates = {}
        for name in columns.frame.columns.drop(self.label):
            if name not in columns.cleaned:
                self.remarks[name] = "listed under `ignore`"
                continue
            column = columns.cleaned[name] = columns.cleaned[name][rows]
            if column.isna().all():
                self.remarks[name] = "empty"
            elif medium := medium_of(name, column, self.keys):
                self.roles[name] = medium
                candidates[name] = columns.frame[name][rows].astype("str").str.strip().where(column.notna())
            else:
                with self.faults.noting(f"column {quoted(name)}"):
                    candidates[name] = columns.as_feature(name, column)
        return candidates

    def give_role(self, name: str, column: pd.Series) -> None:
        self.roles[name] = {"f": "number", "M": "date"}.get(column.dtype.kind, "category")
        if self.roles[name] == "category":
            self.note_twins(name, column, "categories")
            self.columns.note_merged_gaps(name, column)
        elif self.roles[name] == "number" and not self.columns.is_listed(name, "keep"):
            with self.faults.noting(f"column {quoted(name)}"):
                ask_about_codes(column)

    def reason_to_leave_out(self, name: str, features: pd.DataFrame, position: int) -> str | None:
        columns = self.columns
        if columns.is_listed(name, "keep", "categories"):
            return None
        if name in columns.contents.saved_index:
            return "the saved index"
        file_name = columns.file_names[columns.frame.columns.get_loc(name)]
        if not file_name and position > 0:
            return "it has no name"
        return identifier_reason(file_name, features, position, is_named=self.keys.header is not False)
