"""Columns that look like numbers or dates, and hold names."""

import re
from itertools import pairwise

import pandas as pd

from relurates.data.reading.contents import EXACT_DIGITS
from relurates.data.tabular.roles import TIME_WORD


def reason_for_names(text: pd.Series) -> str | None:
    """Why a cleaned column is to be read as it is written, if it is."""
    if text.dtype != "str":
        return None
    values = text.dropna()
    if values.empty or not values.head(100).str.fullmatch(r"[0-9][0-9., ]*").all():
        return None
    if values.str.isdecimal().all():
        if values.str.match(r"0\d").any():
            return "numbers with leading zeros"
        is_long = values.str.len().median() > EXACT_DIGITS and not re.search(TIME_WORD, str(text.name))
        return f"numbers of more than {EXACT_DIGITS} digits" if is_long else None
    distinct = pd.Series(values.unique())
    if len(distinct) <= len(values) / 2 and are_choices(distinct):
        return "multiple choices such as 1,3"
    return "versions such as 1.2.10" if are_versions(distinct) else None


def are_choices(distinct: pd.Series) -> bool:
    """Lists of rising numbers. Fractions with a decimal comma would have 3,1 or 2,0 among them, or only halves."""
    if not distinct.str.fullmatch(r"[0-9]{1,2}(, ?[1-9][0-9]?)*").all():
        return False
    lists = [[int(choice) for choice in value.split(",")] for value in distinct]
    lengths = {len(choices) for choices in lists}
    if max(lengths) > 2:
        return True
    pairs = [pair for choices in lists for pair in pairwise(choices)]
    are_rising = all(first < second for first, second in pairs)
    return lengths == {1, 2} and are_rising and not {second for _, second in pairs} <= {5, 25, 50, 75}


def are_versions(distinct: pd.Series) -> bool:
    """Dates with two-digit years would be padded as 01.02.10 is, or have a day past the 12th."""
    if not distinct.str.fullmatch(r"\d\d?\.\d\d?\.\d\d?").all():
        return False
    if not distinct.str.fullmatch(r"\d+\.\d+\.\d\d").all():
        return True
    days = distinct.str.extract(r"(\d+)")[0].astype(int)
    return days.max() <= 12 and not (distinct.str.len() == len("01.02.10")).all()
