"""Columns that only name a row, and columns that give the label away."""

import re

import numpy as np
import pandas as pd

from relurates.base.seeding import generator
from relurates.data.reading.layout import plain
from relurates.data.tabular.values import FEW_VALUES

INDEX_NAME = r"|id|idx|index|row|rownames?|row(id|no|number)|unnamed:[\d.]+|level\d|indexlevel\d"
ID_WORD = r"(?i:(^|[\W_])(id|uuid|guid))$|[a-z](Id|ID)$|^(?i:id)[\W_]"
# Run together with "id", only these are taken for ids, since `amount_paid` and `uric_acid` end alike.
OWNERS = "account|case|client|customer|employee|item|member|order|patient|person|product|record|sample|subject|user"
NUMBERING_WORD = rf"(?i)(^|[\W_])(no|nr|num|number|code|key)\.?$|({OWNERS})id$"
BIRTH = r"(?i)birth|born|b_?day|geburt|naissance|nacimiento|(^|[\W_])dob($|[\W_])"
TIME_WORD = r"(?i)(^|[\W_])(t|time|timestamp|date|datum|day|week|month|year)$"
YEAR_WORD = r"(?i)year|jahr|année|año|(^|[\W_])yr($|[\W_])"
# With fewer rows, distinct or consecutive values can be chance.
MIN_ROWS = 20


def is_called_id(name: str) -> bool:
    return bool(re.fullmatch(INDEX_NAME, plain(name)) or re.search(ID_WORD, name))


def identifier_reason(name: str, features: pd.DataFrame, position: int, is_named: bool) -> str | None:
    """Why a column only names its row, if it does. Without a header, no column `is_named`."""
    values = features.iloc[:, position].dropna()
    is_number = pd.api.types.is_float_dtype(values)
    if pd.api.types.is_datetime64_any_dtype(values) or (is_number and (values % 1).any()):
        return None
    distinct = values.nunique()
    if re.fullmatch(INDEX_NAME, plain(name)) and (plain(name) not in ("row", "level0") or distinct > len(values) / 2):
        return "a row index or id, by its name"
    if re.search(ID_WORD, name) and distinct > min(FEW_VALUES, len(values) / 2):
        return "an id, by its name"
    if distinct < MIN_ROWS:
        return None
    if not is_number:
        share = 0.9 if values.str.isdecimal().all() else 0.5  # postcodes repeat little, but they do
        return "an id or a name: most of its values differ" if distinct > share * len(values) else None
    if distinct < 0.9 * len(values) or re.search(YEAR_WORD, name):
        return None
    if re.search(NUMBERING_WORD, name):
        return "an id, by its name"
    is_dense = np.ptp(values) < (3 if values.is_monotonic_increasing else 1.1) * len(values)
    if distinct == len(values) and is_dense:
        return "a row counter"
    if position == 0 and not is_named and not is_related(values, features.iloc[:, 1:]):
        return "an id: whole numbers that all differ, and are unrelated to the other columns"
    return None


def is_related(values: pd.Series, others: pd.DataFrame) -> bool:
    numbers = others.select_dtypes(float)[:5000].rank()
    with np.errstate(all="ignore"):
        return bool((numbers.corrwith(values[:5000].rank()).abs() > 0.5).any())


def is_coded(name: str, column: pd.Series) -> bool:
    """Whether a column of a few whole numbers holds names, as `store_id` does."""
    is_whole = pd.api.types.is_float_dtype(column) and not (column.dropna() % 1).any()
    return is_whole and bool(re.search(ID_WORD, name))


def giveaways(features: pd.DataFrame, labels: pd.Series) -> list[str]:
    """The columns that tell the label on their own.

    Sorted by such a column, neighbouring rows almost never differ in their label, compared with rows in any order.
    The order of categories may mean nothing, as with 2013FAIL and 2013PASS. There it is enough that this holds for
    the neighbours with the same value.
    """
    if len(labels) < MIN_ROWS:
        return []
    shuffled = generator("giveaways").permutation(len(labels))[:20_000]
    is_numeric = pd.api.types.is_float_dtype(labels)
    target = (labels.rank() if is_numeric else labels.cat.codes).to_numpy()[shuffled]

    def roughness(values: np.ndarray) -> float:
        steps = np.diff(values)
        if is_numeric:
            return float(steps @ steps)
        return float(np.count_nonzero(steps) - (len(np.unique(values)) - 1))  # one step between classes is needed

    def is_smooth_within_values(codes: np.ndarray, values: np.ndarray) -> bool:
        steps = np.diff(values)[np.diff(codes) == 0]
        by_chance = usual * len(steps) / len(values)
        has_evidence = len(steps) >= len(values) / 2 and by_chance >= MIN_ROWS
        within = float(steps @ steps if is_numeric else np.count_nonzero(steps))
        return has_evidence and within <= share * by_chance

    usual = roughness(target)
    share = 0.002 if is_numeric else 0.02
    found = []
    for name, column in features.iloc[shuffled].items():
        codes, _ = pd.factorize(column, sort=True)
        order = np.argsort(codes, kind="stable")
        is_smooth = usual and roughness(target[order]) <= share * usual
        if is_smooth or (column.dtype == "str" and is_smooth_within_values(codes[order], target[order])):
            found.append(str(name))
    return found
