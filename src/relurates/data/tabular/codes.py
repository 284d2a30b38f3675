"""Numbers that stand for a missing value."""

import re

import pandas as pd

from relurates.data.tabular.values import FEW_VALUES

# Not -100, which is a total loss in percent.
CODE = r"-(?!100$)(99+(\.9+)?|[1-9]00+)"
# No measurement comes nearer to a code than this share of it.
NEAREST = 0.25


def missing_code(numbers: pd.Series) -> float | None:
    """A value such as -999 or -200, if it repeats far below all of a column's many others."""
    lowest = numbers.min()
    if not re.fullmatch(CODE, f"{lowest:.10g}"):
        return None
    others = numbers[numbers > lowest]
    is_plain = (numbers == lowest).sum() > 1 and others.min() > NEAREST * lowest and others.nunique() > FEW_VALUES
    return float(lowest) if is_plain else None
