"""The CSV files that the studies write."""

from pathlib import Path

import pandas as pd

from relurates.base.files import atomic

NAMES = dict.fromkeys(["problem", "variant", "other", "winner", "column", "class", "name", "remark"], str)


def write_csv(frame: pd.DataFrame, path: str | Path) -> None:
    with atomic(path) as scratch:
        frame.to_csv(scratch, index=False)


def read_csv(path: str | Path) -> pd.DataFrame:
    """A problem called `007` or `NA` stays a name."""
    return pd.read_csv(path, dtype=NAMES, keep_default_na=False, na_values=[""])
