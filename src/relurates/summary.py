"""The rates in a few lines, for the end of a run."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from relurates.rates import VERDICTS
from relurates.settings.config import STUDIES
from relurates.tables import read_table

CURVE_COLUMNS = ["claim", "problem", "variant", "model", "layers", "method", "target", "dim", "k", "alpha", "gamma"]
NOTES = {
    "missing": "not trained yet",
    "skipped": "skipped",
    "diverged": "diverged",
    "failed_fits": "failed to fit",
    "zeros": "with no error",
}


def brief(rates: pd.DataFrame) -> pd.DataFrame:
    """A `rates.csv` as text to read: what tells the curves apart, their slopes, and what they lack."""

    def number(value: float) -> str:
        return "" if pd.isna(value) else f"{value:.2f}"

    def with_interval(value: str, low: str, high: str) -> list[str]:
        triples = rates[[value, low, high]].to_numpy()
        return [number(v) if pd.isna(a) else f"{v:.2f} [{a:.2f}, {b:.2f}]" for v, a, b in triples]

    constant = [name for name in ("claim", "variant", "layers") if name in rates and rates[name].nunique() <= 1]
    table = rates[[name for name in CURVE_COLUMNS if name in rates and name not in constant]]
    table = table.map(lambda value: "" if pd.isna(value) else value if isinstance(value, str) else f"{value:g}")
    if "gamma" in table:
        table["gamma"] = table["gamma"].replace("0", "natural")
    table["slope [95%]"] = with_interval("slope", "slope_low", "slope_high")
    table["theory"], table["verdict"] = rates["theory"].map(number), rates["verdict"]
    if "margin_exponent" in rates:
        measured = with_interval("margin_exponent", "margin_exponent_low", "margin_exponent_high")
        table["measured exponent"] = measured + rates["distance"].map({"proxy": " (proxy)", "exact": ""})
    notes = [
        ", ".join(f"{row[name]} {text}" for name, text in NOTES.items() if row.get(name))
        for row in rates.to_dict("records")
    ]
    return table.assign(cells=notes) if any(notes) else table


def tally(rates: pd.DataFrame) -> pd.DataFrame:
    """How many curves of each kind had each verdict."""
    kind = next(name for name in ("problem", "model", "claim") if name in rates)
    counts = pd.crosstab(rates[kind], rates["verdict"]).reindex(rates[kind].unique(), columns=list(VERDICTS))
    return counts.fillna(0).astype(int).rename_axis(kind).reset_index()


def closing_summary(results: Path, built: Collection[str]) -> str:
    """The rates and figures of the studies whose files are among those `built`."""
    text = ""
    for study in STUDIES:
        if str(path := results / study / "rates.csv") in built:
            rates = read_table(path)
            # A long table would scroll the other studies off the screen.
            shown = brief(rates) if len(rates) <= 40 else tally(rates)
            table = tabulate(shown, "keys", showindex=False, disable_numparse=True)
            text += f"\n{study} ({path})\n\n{table}\n"
        if any(name.startswith(str(results / study / "figures")) for name in built):
            text += f"\nFigures: {results / study / 'figures'}\n"
    if str(results / "report.html") in built:
        text += f"\nReport: {results / 'report.html'}\n"
    return text
