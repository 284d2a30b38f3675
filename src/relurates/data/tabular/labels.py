"""The label column, as classes or as numbers."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.layout import quoted
from relurates.data.tabular.values import FEW_VALUES, NUMBER, key_function, number_kind, odd_values, text_key

MAX_CLASSES = 1000


def looks_like_regression(numbers: pd.Series) -> bool:
    """Whether most labels are measurements: fractions of more than a few values, or whole numbers of many.

    `numbers` has NaN for each label that is no number.
    """
    if numbers.count() <= len(numbers) / 2:
        return False
    is_whole = (numbers.dropna() % 1 == 0).all()
    return numbers.nunique() > (FEW_VALUES if is_whole else min(10, max(2, len(numbers) // 2)))


def ask_about_numbered_classes(numbers: pd.Series) -> None:
    """Classes are numbered from 0 or 1, and all have some rows. A count or a score has rare values at its ends."""
    counts = numbers.value_counts()
    is_numbering = numbers.min() in (0, 1) and not (numbers % 1).any() and len(counts) >= 0.8 * numbers.max()
    if is_numbering and len(counts) <= MAX_CLASSES and counts.min() >= max(3, counts.median() / 4):
        raise InputError(
            f"its {len(counts):,} whole numbers are all about equally common. If they name classes, list the column ",
            *("under ", Key("categories"), ". If they are amounts, list it under ", Key("keep"), "."),
        )


def check_numbers(numbers: pd.Series, labels: pd.Series, decimal: str) -> None:
    """`numbers` is what the `labels` were read as."""
    if numbers.isna().all():
        raise InputError(f"{quoted(labels.iloc[0])} is not a number. Classes need ", Key("task", "classification"), ".")
    wrong = labels[~np.isfinite(numbers)]
    if len(wrong):
        for_values = (" Correct it, or list it under ", Key("missing"))
        for_classes = (". If the labels are classes, list the column under ", Key("categories"), ".")
        raise InputError(odd_values(wrong, number_kind(decimal)), *for_values, *for_classes)
    if numbers.nunique() < 2:
        raise InputError("it has only one value.")


def as_classes(names: pd.Series, wanted: Sequence[object] | None) -> pd.Series:
    """A categorical series, in which rows of classes that are not `wanted` are NaN.

    Classes come in the order of `wanted`, or else sorted, with `no` and `false` as 0 and `yes` and `true` as 1.
    """
    distinct = list(names.dropna().unique())
    key_of = key_function(distinct)
    by_key = {key_of(name): name for name in distinct}
    classes = []
    for value in wanted or ():
        written = unicodedata.normalize("NFKC", str(value))
        name = written if written in distinct else by_key.get(key_of(written))
        if name is None:
            raise InputError(f"it has no class {quoted(value)}. It has {listed(distinct)}.")
        classes.append(name)
    classes = list(dict.fromkeys(classes)) or sorted(distinct, key=lambda name: (sort_key(key_of(name)), name))
    return names.where(names.isin(classes)).astype(pd.CategoricalDtype(classes))


def sort_key(key: str) -> tuple[float, str]:
    with suppress(ValueError):
        return float(key), key
    return float("inf"), key


def check_classes(labels: pd.Series) -> None:
    classes = list(labels.cat.categories)
    if len(classes) < 2:
        raise InputError(f"it has only one class to learn: {listed(classes)}.")
    if len(classes) <= min(MAX_CLASSES, max(FEW_VALUES, len(labels) / 2)):
        return
    cause = f"its {len(classes):,} values in {len(labels):,} rows are too many for classes."
    if all(re.fullmatch(NUMBER, name.replace(",", ".")) for name in classes):
        raise InputError(f"{cause} A label of numbers needs ", Key("task", "regression"), " in the curve study.")
    if len(classes) > 0.9 * len(labels):
        raise InputError(
            f"{cause} They seem to name the rows, as {quoted(labels.iloc[0])} does. If the samples are in the "
            "columns, transpose the table so that each sample is a row."
        )
    raise InputError(f"{cause} To learn only some of them, list those under ", Key("classes"), ".")


def near_twins(categories: pd.Series) -> list[list[str]]:
    """Groups of categories whose names differ only in punctuation at their end."""
    groups = defaultdict(list)
    for name in categories.dropna().unique():
        groups[re.sub(r"[\s.,;:!_]+$", "", text_key(name)).replace(" ", "").replace("_", "")].append(name)
    return [names for names in groups.values() if len(names) > 1]


def listed(names: Sequence[str], most: int = 10) -> str:
    return ", ".join(map(quoted, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")
