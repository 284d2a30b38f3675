"""The row of totals that a spreadsheet often ends in."""

import math

import numpy as np
import pandas as pd

from relurates.data.tabular.values import as_numbers

# With fewer terms, a value could be their sum by chance.
MIN_TERMS = 10


def row_of_total(column: pd.Series, decimal: str) -> int | None:
    """The row of the column's last value, if that is the sum of those above it, up to rounding."""
    values = column.dropna()
    if len(values) <= MIN_TERMS:
        return None
    # Only a value that dwarfs its neighbours is worth reading the whole column for.
    nearest = as_numbers(values.tail(100), decimal).abs()
    if not nearest.iloc[-1] > 2 * nearest.iloc[:-1].max():
        return None
    numbers = as_numbers(values, decimal)
    terms = numbers.iloc[:-1].dropna()
    is_sum = np.count_nonzero(terms) >= MIN_TERMS and math.isclose(terms.sum(), numbers.iloc[-1], rel_tol=1e-3)
    return values.index[-1] if is_sum else None
