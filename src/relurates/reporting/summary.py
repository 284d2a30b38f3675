"""The rates in a few lines, for the report and the end of a run."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from relurates.base.csv_files import read_csv
from relurates.curves.rate import VERDICTS
from relurates.curves.wording import two_places, with_interval
from relurates.studies.study import Study

CURVE_COLUMNS = ["claim", "problem", "variant", "model", "layers", "method", "target", "dim", "k", "alpha", "gamma"]
NOTES = {
    "missing": "not trained yet",
    "skipped": "skipped",
    "diverged": "diverged",
    "failed_fits": "failed to fit",
    "one_class_fits": "predict one class",
    "zeros": "with no error",
}
# A longer table would scroll the other studies off the screen.
MAX_PRINTED = 40


def brief(study: Study, rates: pd.DataFrame) -> pd.DataFrame:
    """A `rates.csv` as text to read: what tells the curves apart, their slopes, and what they lack."""
    constant = [name for name in ("claim", "variant", "layers") if name in rates and rates[name].nunique() <= 1]
    table = rates[[name for name in CURVE_COLUMNS if name in rates and name not in constant]].map(as_text)
    if "gamma" in table:
        table["gamma"] = table["gamma"].replace("0", "natural")
    table["slope [95%]"] = with_interval(rates, "slope")
    if rates["theory"].notna().any():
        table["theory"] = rates["theory"].map(two_places)
        table["verdict"] = rates["verdict"]
    table = table.assign(**study.rate_remarks(rates))
    notes = [cell_notes(row) for row in rates.to_dict("records")]
    return table.assign(cells=notes) if any(notes) else table


def as_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    return value if isinstance(value, str) else f"{value:g}"


def cell_notes(rate: dict[str, Any]) -> str:
    return ", ".join(f"{rate[name]} {text}" for name, text in NOTES.items() if rate.get(name))


def tally(rates: pd.DataFrame) -> pd.DataFrame:
    """How many curves of each kind had each verdict."""
    kind = next(name for name in ("problem", "model", "claim") if name in rates)
    counts = pd.crosstab(rates[kind], rates["verdict"]).reindex(rates[kind].unique(), columns=list(VERDICTS))
    return counts.fillna(0).astype(int).rename_axis(kind).reset_index()


def closing_summary(studies: Iterable[Study], folder: Path, built: Collection[str]) -> str:
    """The rates and figures of the studies whose files are among those `built`."""
    text = ""
    answers = []
    for study in studies:
        rates_file = folder / study.name / "rates.csv"
        if str(rates_file) in built:
            rates = read_csv(rates_file)
            shown = brief(study, rates) if len(rates) <= MAX_PRINTED else tally(rates)
            table = tabulate(shown, "keys", showindex=False, disable_numparse=True)
            text += f"\n{study.name} ({rates_file})\n\n{table}\n"
            own = [Path(name) for name in built if Path(name).parent == rates_file.parent and name.endswith(".csv")]
            answers += study.answer({path.stem: read_csv(path) for path in own})
        figures = folder / study.name / "figures"
        if any(name.startswith(str(figures)) for name in built):
            text += f"\nFigures: {figures}\n"
    text += "".join(f"{line}\n" for line in answers)
    if str(folder / "report.html") in built:
        text += f"\nReport: {folder / 'report.html'}\n"
    return text
