"""Whether a column holds numbers, dates or categories."""

import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.guess import Guess
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.roles import is_called_id
from relurates.data.tabular.times import as_dates, as_durations, digits_as_dates
from relurates.data.tabular.values import FEW_VALUES, as_categories, as_numbers, number_kind, odd_values

# A column is taken for numbers or dates with mistakes in it, and not for text, if this share of it is such.
MOSTLY = 0.9
# With no more different numbers than this, a column loses little by being categories.
SCALE_POINTS = 11
BOUND = r"^[<>≤≥]=? ?"


def typed(column: pd.Series, decimal: str, keys: TableKeys, is_kept: bool = False) -> tuple[pd.Series, list[Guess]]:
    """A cleaned column as what it holds. If it `is_kept`, numbers stay numbers."""
    guesses: list[Guess] = []
    if column.dtype == "str":
        column, guesses = from_text(column, decimal, keys)
    if column.dtype == float and not is_kept and (dates := digits_as_dates(column)) is not None:
        return dates, [Guess("keep", f"numbers such as {column.min():.0f} are read as dates", str(column.name))]
    return column, guesses


def from_text(text: pd.Series, decimal: str, keys: TableKeys) -> tuple[pd.Series, list[Guess]]:
    name = str(text.name)
    numbers = as_numbers(text, decimal)
    if numbers.count() == text.count():
        return numbers, []
    dates, guesses = as_dates(text, keys.day_first, keys.last_year)
    if dates.count() == text.count():
        return dates, guesses
    if durations := as_durations(text):
        return durations[0], [Guess("categories", f"times are read as numbers of {durations[1]}", name, matters=False)]
    if numbers.nunique() > SCALE_POINTS:
        numbers = as_numbers(text.str.replace(BOUND, "", regex=True), decimal)
        if numbers.count() == text.count():
            return numbers, [Guess("categories", "a bound such as <5 is read as the number 5", name)]
    if not is_called_id(name):
        check_strays(text, numbers, number_kind(decimal))
        check_strays(text, dates, "date")
    return as_categories(text), []


def check_strays(text: pd.Series, parsed: pd.Series, kind: str) -> None:
    """Refuse a column that would be numbers or dates but for a few values. `parsed` lacks those."""
    wrong = text[parsed.isna()].dropna()
    words = wrong.nunique()
    are_few_words = words <= 3 or (words <= min(FEW_VALUES, parsed.nunique() / 4) and len(wrong) < parsed.count())
    has_few_others = are_few_words or len(wrong) <= (1 - MOSTLY) * text.count()
    varies = parsed.nunique() > min(SCALE_POINTS, max(2, text.count() / 2))
    other_mark = "[.,]" if parsed.count() else ","  # alone, 1.1 and 1.2 may well be names
    mixes_marks = parsed.dtype == float and wrong.str.fullmatch(rf"[+-]?\d+{other_mark}\d+").all()
    if mixes_marks or (has_few_others and varies):
        for_values = (" Correct it or, if it stands for a missing value, list it under ", Key("missing"))
        for_column = (". Or list the column under ", Key("categories"), " or ", Key("ignore"), ".")
        raise InputError(odd_values(wrong, kind), *for_values, *for_column)
