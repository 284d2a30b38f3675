"""Which split a table needs: by subject, by time, by stretches of the file, or at random."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.layout import plain, quoted
from relurates.data.splits.kinds.time import ORIGINS
from relurates.data.tabular.dependence import compare_stretches, compare_subjects, is_sorted
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.roles import BIRTH, MIN_ROWS, TIME_WORD
from relurates.data.tabular.subjects import Subjects, repeated_ids, subject_word, subjects_of
from relurates.data.tabular.table import LoadedTable, Structure

MOST_CANDIDATES = 3
# A date whose rank correlation with the time is above this has the time's trend.
TRENDING = 0.9


def with_structure(table: LoadedTable, keys: TableKeys) -> LoadedTable:
    """The table as its split needs it. What the keys do not say, its own rows decide, apart from a given test set's."""
    if keys.group or keys.split == "group":
        table = by_subject(table, asked_subjects(table, keys), is_asked=True)
    elif keys.time or keys.split == "time":
        table = by_time(table, Structure("time", asked_time(table, keys), is_asked=True))
    elif keys.split:
        table = replace(table, structure=Structure(keys.split, is_asked=True))
    elif len(own_rows(table)) >= MIN_ROWS:
        table = by_repeated_id(table, keys) or by_order(table)
    if table.features.columns.empty:
        raise InputError(
            f"{keys.path}: no column is left as a feature, since {quoted(table.structure.column)} splits it"
        )
    return without_trends_past_the_training_rows(table)


def own_rows(table: LoadedTable) -> np.ndarray:
    """Those to judge by: no copies, and none from a given test set."""
    return table.originals[~table.is_test[table.originals]]


def columns_of(table: LoadedTable) -> dict[str, pd.Series]:
    return dict(table.features.items()) | dict(table.others.items())


def named_column(table: LoadedTable, key: str, name: str) -> pd.Series:
    for own_name, column in columns_of(table).items():
        if plain(own_name) == plain(name):
            return column
    raise InputError(Key(key), f" should name another column than the label {quoted(name)}.")


# Subjects.


def ids_in(table: LoadedTable, keys: TableKeys) -> list[Subjects]:
    """Those that are named for a subject come first, and then those with larger groups."""
    kept = {plain(name) for name in keys.keep + keys.categories}
    columns = {name: column for name, column in columns_of(table).items() if plain(name) not in kept}
    columns = {name: column for name, column in columns.items() if name not in table.media}
    found = repeated_ids(columns, own_rows(table))
    return sorted(found, key=lambda subjects: (not subject_word(subjects.column), subjects.total, subjects.is_stem))


def asked_subjects(table: LoadedTable, keys: TableKeys) -> Subjects:
    if keys.group:
        return subjects_of(named_column(table, "group", keys.group), own_rows(table))
    if found := ids_in(table, keys):
        return found[0]
    raise InputError(f"{keys.path}: no id repeats. Name the column of the subjects with ", Key("group"), ".")


def by_repeated_id(table: LoadedTable, keys: TableKeys) -> LoadedTable | None:
    """Several ids that name no subject, such as a manager's and a post's, may be codes. The forest then decides."""
    rows = own_rows(table)
    found = ids_in(table, keys)
    for subjects in found[:MOST_CANDIDATES]:
        features = table.for_forest.drop(columns=subjects.column, errors="ignore")
        if features.columns.empty:
            continue
        comparison = compare_subjects(features.iloc[rows], table.labels.iloc[rows], subjects.numbers[rows])
        if subject_word(subjects.column) or len(found) == 1 or (comparison and comparison.is_dependent):
            return by_subject(table, subjects, errors=comparison.errors if comparison else None)
    return None


def by_subject(
    table: LoadedTable, subjects: Subjects, is_asked: bool = False, errors: tuple[float, float] | None = None
) -> LoadedTable:
    structure = Structure("group", subjects.column, is_asked, subjects.is_stem, errors)
    return replace(set_aside(table, subjects.column, "group"), structure=structure, units=subjects.numbers)


def set_aside(table: LoadedTable, name: str, role: str) -> LoadedTable:
    features = table.features.drop(columns=name, errors="ignore")
    remarks = {other: remark for other, remark in table.remarks.items() if other != name}
    return replace(table, features=features, roles=table.roles | {name: role}, remarks=remarks)


# Time.


def times_in(table: LoadedTable) -> dict[str, pd.Series]:
    """The columns that may say when a row came: dates, and numbers that are named so and run through the file."""
    rows = own_rows(table)
    times = {}
    for name, column in columns_of(table).items():
        own = column.iloc[rows]
        counts_time = column.dtype == float and re.search(TIME_WORD, name) and is_sorted(own)
        is_time = column.dtype.kind == "M" or counts_time
        if is_time and not re.search(BIRTH, name) and own.count() >= 0.9 * len(own) and own.nunique() >= MIN_ROWS:
            times[name] = column
    return times


def asked_time(table: LoadedTable, keys: TableKeys) -> str:
    if not keys.time:
        if len(times := times_in(table)) == 1:
            return next(iter(times))
        raise InputError(f"{keys.path}: name the column of each row's time with ", Key("time"), ".")
    column = named_column(table, "time", keys.time)
    place = f"{keys.path}: column {quoted(column.name)}"
    if column.nunique() <= ORIGINS:
        raise InputError(f"{place} has {column.nunique()} different times, and a split by time needs {ORIGINS + 1}.")
    if column.dtype == "str":
        raise InputError(f"{place} should hold dates or numbers, and has {quoted(column.dropna().iloc[0])}.")
    return str(column.name)


def by_order(table: LoadedTable) -> LoadedTable:
    """Look for dependence between neighbours in time, and then between neighbours in the file."""
    rows = own_rows(table)
    features = table.for_forest.iloc[rows]
    labels = table.labels.iloc[rows]
    times = {name: column.iloc[rows] for name, column in times_in(table).items()}
    in_file = compare_stretches(features, labels)

    for name, column in list(times.items())[:MOST_CANDIDATES]:
        order = np.argsort(column.to_numpy(), kind="stable")
        in_time = compare_stretches(features.iloc[order], labels.iloc[order], is_in_time=True)
        runs_in_time = in_file and is_sorted(column) and (in_file.is_dependent or in_file.neighbours_err_alike)
        if runs_in_time or (in_time and in_time.is_dependent):
            return by_time(table, Structure("time", name, errors=in_time.errors if in_time else None))
    if in_file and in_file.is_dependent:
        return replace(table, structure=Structure("stretches", errors=in_file.errors))
    return table


def by_time(table: LoadedTable, structure: Structure) -> LoadedTable:
    name = str(structure.column)
    times = columns_of(table)[name]
    if times.hasnans:
        table = with_rows(table, times.notna().to_numpy(), "the time is missing")
        times = times.dropna()
    dates = table.features.select_dtypes("datetime")
    trending = [other for other, column in dates.items() if abs(column.rank().corr(times.rank())) > TRENDING]
    if name not in trending:
        table = set_aside(table, name, "time")
    roles = table.roles | dict.fromkeys(trending, "season")
    return replace(table, roles=roles, structure=structure, units=pd.factorize(times, sort=True)[0])


def with_rows(table: LoadedTable, is_used: np.ndarray, reason: str) -> LoadedTable:
    own = {key: getattr(table, key)[is_used] for key in ("features", "labels", "others", "is_test")}
    own["pictures"] = table.pictures.reindex(own["labels"].index)
    return replace(table, **own, rows_left_out=table.rows_left_out | {reason: int((~is_used).sum())})


def without_trends_past_the_training_rows(table: LoadedTable) -> LoadedTable:
    """A date whose given test rows mostly lie outside the training rows' dates keeps only its seasons."""
    if not table.is_test.any():
        return table
    roles = dict(table.roles)
    for name, column in table.features.select_dtypes("datetime").items():
        seen = column[~table.is_test]
        if column[table.is_test].dropna().between(seen.min(), seen.max()).mean() < 0.5:
            roles[name] = "season"
    return replace(table, roles=roles)
