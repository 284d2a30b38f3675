"""A study's `rates.csv` as text to read."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from relurates.curves.verdicts import LACKS
from relurates.curves.wording import two_places, with_interval

CURVE_COLUMNS = ["claim", "problem", "variant", "model", "layers", "method", "target", "dim", "k", "alpha", "gamma"]
NOTES = LACKS | {
    "failed_fits": "failed to fit",
    "one_class_fits": "predict one class",
    "unresolved": "unresolved",
    "zeros": "with no error",
}


def brief(rates: pd.DataFrame, remarks: Mapping[str, Any]) -> pd.DataFrame:
    """What tells the curves apart, their slopes, further `remarks`, and what they lack."""
    constant = [name for name in ("claim", "variant", "layers") if name in rates and rates[name].nunique() <= 1]
    table = rates[[name for name in CURVE_COLUMNS if name in rates and name not in constant]].map(as_text)
    if "gamma" in table:
        table["gamma"] = table["gamma"].replace("0", "natural")
    table["slope [95%]"] = with_interval(rates, "slope")
    if "tail_slope" in rates and rates["tail_slope"].notna().any():
        table["at large n"] = with_interval(rates, "tail_slope")
    if rates["theory"].notna().any():
        table["theory"] = rates["theory"].map(two_places)
        table["verdict"] = rates["verdict"]
    table = table.assign(**remarks)
    notes = [cell_notes(row) for row in rates.to_dict("records")]
    return table.assign(cells=notes) if any(notes) else table


def as_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    return value if isinstance(value, str) else f"{value:g}"


def cell_notes(rate: dict[str, Any]) -> str:
    return ", ".join(f"{rate[name]} {text}" for name, text in NOTES.items() if rate.get(name))
