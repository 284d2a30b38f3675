"""Dates, times of day and durations as people write them."""

import datetime
import re

import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.reading.guess import Guess
from relurates.data.reading.layout import quoted
from relurates.data.tabular.roles import BIRTH, TIME_WORD, is_called_id

TIME = r"(?:[ T]\d{1,2}:\d\d.*)?"
YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?" + TIME
YEAR_LAST = r"\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?" + TIME
MONTH_BY_NAME = r"(?i)(?:\d\d?[ .-]+[a-z]{3,9}|[a-z]{3,9}\.? \d\d?,?)[ -]\d\d(?:\d\d)?" + TIME
YEAR = r"(?:19|20)\d\d"
MONTH_OR_QUARTER = rf"(?i){YEAR}(?:[-/]\d\d|-?q[1-4])|(?:\d\d?/|[a-z]{{3,9}}[ -]){YEAR}"
# By the number of digits.
DIGIT_FORMATS = {6: "%Y%m", 8: "%Y%m%d", 10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
CLOCK = r"(?i)^(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?([ap]m)?$"
DURATION = r"-?\d+ days?(?:,? \+?\d\d?:\d\d:\d\d(?:\.\d+)?)?"
# How far into the future a two-digit year may lie, unless it is one of birth.
YEARS_AHEAD = 20


def as_dates(text: pd.Series, day_first: bool | None, last_year: int | None) -> tuple[pd.Series, list[Guess]]:
    """Text as times in UTC, with NaT for what is no date."""
    name = str(text.name)
    distinct = pd.Series(text.dropna().unique())
    year_last = distinct.str.fullmatch(YEAR_LAST)
    is_date = year_last | distinct.str.fullmatch(YEAR_FIRST) | distinct.str.fullmatch(MONTH_BY_NAME)
    if not is_date.any():
        return as_months(text)
    guesses = []
    if year_last.any() and day_first is None:
        day_first = starts_with_day(distinct[year_last])
        finding = f"dates are read with the {'day' if day_first else 'month'} first"
        guesses.append(Guess("day_first", finding, name, matters=False))
    dates = parsed(distinct.where(is_date & ~year_last))
    dates = dates.where(~year_last, parsed(distinct.where(year_last), bool(day_first)))

    is_short = dates.notna() & ~distinct.str.replace(TIME + "$", "", regex=True).str.contains(r"\d{4}")
    if is_short.any():
        ahead = 0 if re.search(BIRTH, name) else YEARS_AHEAD
        dates[is_short] = in_century(dates[is_short], last_year or datetime.date.today().year + ahead)
        years = dates[is_short].dt.year
        if not last_year:
            guesses.append(Guess("last_year", f"two-digit years are read as {years.min()} to {years.max()}", name))
    return text.map(dates.set_axis(distinct)), guesses


def parsed(text: pd.Series, day_first: bool = False, form: str = "mixed") -> pd.Series:
    dates = pd.to_datetime(text, format=form, dayfirst=day_first, errors="coerce", utc=True)
    return dates.dt.tz_localize(None).dt.as_unit("us")


def starts_with_day(dates: pd.Series) -> bool:
    first, second = (dates.str.extract(r"(\d+)\D(\d+)").astype(int).max() > 12).to_numpy()
    if first == second and not dates.str.match(r"\d+\.").all():
        raise InputError(f"{quoted(dates.iloc[0])} may have the day or the month first. Set ", Key("day_first"), ".")
    return not second


def in_century(dates: pd.Series, last_year: int) -> pd.Series:
    """Moved by whole centuries, into the hundred years that end with `last_year`."""
    centuries = (last_year - dates.dt.year) // 100
    return pd.concat(own + pd.DateOffset(years=100 * int(count)) for count, own in dates.groupby(centuries))


def as_months(text: pd.Series) -> tuple[pd.Series, list[Guess]]:
    """All or none, since 2011-12 may be a school year, as 2012-13 is."""
    values = text.dropna()
    if values.str.fullmatch(MONTH_OR_QUARTER).all():
        months = text.str.replace(r"(?i)-?q(\d)$", lambda quarter: f"-{3 * int(quarter[1]) - 2:02}", regex=True)
        if (dates := parsed(months)).count() == len(values):
            finding = "months or quarters are read as the dates of their first days"
            return dates, [Guess("categories", finding, str(text.name), matters=False)]
    return pd.Series(pd.NaT, text.index), []


def digits_as_dates(numbers: pd.Series) -> pd.Series | None:
    """The dates, if all numbers are written like 20240131. Those like 202401 need a name that says so."""
    name = str(numbers.name)
    lowest = f"{numbers.min():.0f}"
    if len(lowest) not in DIGIT_FORMATS or not re.match(YEAR, lowest) or is_called_id(name):
        return None
    if (numbers % 1 > 0).any() or (len(lowest) == 6 and not re.search(TIME_WORD, name)):
        return None
    text = numbers.dropna().map("{:.0f}".format)
    dates = parsed(text, form=DIGIT_FORMATS[len(lowest)])
    are_dates = dates.notna().all() and text.str.fullmatch(rf"{YEAR}\d{{{len(lowest) - 4}}}").all()
    return dates.reindex(numbers.index) if are_dates else None


def as_durations(text: pd.Series) -> tuple[pd.Series, str] | None:
    """Times of day in hours, or durations in days, with that unit. None unless all values are such."""
    values = text.dropna()
    if values.str.fullmatch(DURATION).all():
        return pd.to_timedelta(text, errors="coerce") / pd.Timedelta(days=1), "days"
    # 59:30 beside 1:02:10 would be minutes and seconds.
    if not values.str.match(CLOCK).all() or values.str.count(":").nunique() > 1:
        return None
    parts = text.str.extract(CLOCK)
    hours, minutes, seconds = (parts[index].astype(float) for index in range(3))
    is_afternoon = parts[3].str.lower() == "pm"
    hours = hours.where(parts[3].isna(), hours % 12 + 12 * is_afternoon)
    return (hours + minutes / 60 + seconds.fillna(0) / 3600).rename(text.name), "hours"
