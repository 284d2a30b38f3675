"""The last lines of a run."""

import textwrap
from collections.abc import Collection, Iterable
from pathlib import Path

from tabulate import tabulate

from relurates.base.csv_files import read_csv
from relurates.studies.study import Study, Tables

# A longer table would scroll the other studies off the screen.
MAX_PRINTED = 16


def closing_summary(studies: Iterable[Study], folder: Path, built: Collection[str]) -> str:
    """For the studies whose files are among those `built`: the rates if they are few, and then the main findings."""
    details = []
    findings = []
    places = []
    for study in studies:
        own = folder / study.name
        if str(own / "rates.csv") in built:
            tables = tables_of(study, folder, built)
            if 0 < len(rates := study.shown_rates(tables)) <= MAX_PRINTED:
                text = tabulate(rates, "keys", showindex=False, disable_numparse=True)
                details += ["", f"{study.name} ({own / 'rates.csv'})", "", text]
            details += study.answer(tables)
            if sentences := study.headline(tables):
                findings += ["", f"{study.name}: {study.question}", *map(as_item, sentences)]
        if any(name.startswith(str(own / "figures")) for name in built):
            places.append(f"Figures: {own / 'figures'}")
    if str(folder / "report.html") in built:
        places = [f"Report: {folder / 'report.html'}"]
    return "".join(f"{line}\n" for line in [*details, *findings, *([""] if places else []), *places])


def tables_of(study: Study, folder: Path, built: Collection[str | Path]) -> Tables:
    paths = [path for path in map(Path, built) if path.parent == folder / study.name and path.suffix == ".csv"]
    return {path.stem: read_csv(path) for path in paths}


def as_item(sentence: str) -> str:
    return textwrap.fill(sentence, 110, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False)
