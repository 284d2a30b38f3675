"""Numbers that stand for a missing value."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.data.tabular.values import FEW_VALUES

NINES = r"-?99+(\.9+)?"
# Not -100, which is a total loss in percent.
HUNDREDS = r"-(?!100$)[1-9]00+"
# No measurement comes nearer to a code than this share of it.
NEAREST = 0.25


def far_codes(numbers: pd.Series) -> list[float]:
    """The lowest and the highest value, if they are written like -999, -200 or 99 and lie far from all others."""
    values = numbers.to_numpy()
    codes = []
    for value in dict.fromkeys([np.fmin.reduce(values, initial=np.nan), np.fmax.reduce(values, initial=np.nan)]):
        is_like_a_code = re.fullmatch(f"{NINES}|{HUNDREDS}", f"{value:.15g}")
        if is_like_a_code and not (values[values != value] / value >= NEAREST).any():
            codes.append(float(value))
    return codes


def is_plain(code: float, numbers: pd.Series) -> bool:
    """It is negative, and repeats below many other values. Or a column that was never measured is all -999."""
    others = numbers.nunique() - 1
    is_all_nines = not others and bool(re.fullmatch(NINES, f"{code:.15g}"))
    return code < 0 and (numbers == code).sum() > 1 and (others > FEW_VALUES or is_all_nines)


def missing_codes(columns: Mapping[str, pd.Series], confirmed: Collection[str]) -> dict[str, list[float]]:
    """The codes of each column that has some. One that is plain in any column counts in all where it lies far out."""
    found = {name: far_codes(numbers) for name, numbers in columns.items()}
    plain = {code for name, codes in found.items() for code in codes if is_plain(code, columns[name])}
    found = {name: [code for code in codes if code in plain or name in confirmed] for name, codes in found.items()}
    return {name: codes for name, codes in found.items() if codes}


def ask_about_codes(numbers: pd.Series) -> None:
    """A value that may be a code or a measurement is the user's to judge. A single 99 can well be chance."""
    for code in far_codes(numbers):
        rows = numbers.index[numbers == code]
        is_striking = re.fullmatch(NINES, f"{code:.15g}") and (len(rows) > 1 or abs(code) >= 999)
        if is_striking and len(rows) < numbers.count():
            raise InputError(
                f"row {rows[0]}: {code:.15g} lies far from all other values, "
                f"in {len(rows):,} of {len(numbers):,} rows. ",
                *("If it stands for a missing value, list the column under ", Key("missing_codes")),
                *(". If it is a real one, list the column under ", Key("keep"), "."),
            )
