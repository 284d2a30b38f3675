"""Estimates as text."""

from collections.abc import Iterable

import pandas as pd

INCOMPLETE = " Incomplete: some cells are not trained yet."


def two_places(value: float) -> str:
    return "" if pd.isna(value) else f"{value:.2f}"


def with_interval(frame: pd.DataFrame, column: str) -> pd.Series:
    """Each value of a column, with the interval in its `_low` and `_high` columns where there is one."""
    texts = [
        two_places(value) if pd.isna(low) else f"{value:.2f} [{low:.2f}, {high:.2f}]"
        for value, low, high in frame[[column, f"{column}_low", f"{column}_high"]].to_numpy()
    ]
    return pd.Series(texts, frame.index, dtype=str)


def as_formula(numbers: str) -> str:
    """An estimate, with its interval if it has one, for LaTeX."""
    return "$" + numbers.replace(" [", r"\ [") + "$" if numbers else "--"


def joined(parts: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last


def digits(value: float) -> str:
    """Three significant digits."""
    return f"{float(f'{value:.3g}'):,.0f}" if 99.95 <= abs(value) < 1e9 else f"{value:#.3g}"


def span_of(low: float, high: float) -> str:
    return f"{digits(low)} to {digits(high)}"


def rounded_size(size: float) -> str:
    """Two significant digits."""
    return f"{float(f'{size:.2g}'):,.0f}"


def learner_name(variant: str) -> str:
    return "the network" if variant == "default" else variant
