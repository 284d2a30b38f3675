"""The report: one page that holds its own figures and opens offline."""

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import yaml

from relurates.rates import VERDICTS
from relurates.settings.config import Config
from relurates.summary import brief, tally
from relurates.sweep.store import versions
from relurates.tables import incompleteness, read_table

QUESTIONS = {
    "margin": "How fast does a trained classifier's risk fall with the sample size, at each margin exponent γ?",
    "construction": "How fast does the error of the explicit three-layer classifier fall with its width?",
    "approximation": "How fast does the sup error of the explicit ReLU^k, deep and convolutional networks fall?",
    "regression": "How fast does the excess risk of least squares over each class of networks fall?",
}
MAX_LISTED = 200


def render(config: Config, figures: Iterable[Path], captions: Path) -> str:
    """The page, for the studies of `config` and these PNG files. Every value is escaped."""
    environment = jinja2.Environment(loader=jinja2.PackageLoader("relurates", "."), autoescape=True, trim_blocks=True)
    pictures = [(path.parts[-3], picture(path, captions)) for path in figures]
    studies = [
        describe(config.results / study) | {"name": study, "figures": [p for owner, p in pictures if owner == study]}
        for study in config.studies
    ]
    shown = config.model_dump(mode="json", include={"results", "resources", *config.studies})
    if "margin" in shown:
        shown["margin"]["problems"] = {name: shown["margin"]["problems"][name] for name in config.margin.run}
    settings = yaml.safe_dump(shown, sort_keys=False, default_flow_style=None, allow_unicode=True)
    return environment.get_template("report.html").render(studies=studies, settings=settings, versions=versions())


def picture(path: Path, captions: Path) -> dict[str, str]:
    caption = max((file for file in captions.glob("*.rst") if path.stem.startswith(file.stem)), key=lambda f: f.stem)
    return {
        "name": path.stem,
        "caption": caption.read_text("utf-8"),
        "data": base64.b64encode(path.read_bytes()).decode(),
    }


def describe(folder: Path) -> dict[str, Any]:
    cells, rates = read_table(folder / "cells.csv"), read_table(folder / "rates.csv")
    tables = {"Rates": brief(rates)}
    if folder.name == "margin":
        tables["Samples needed"] = needed(read_table(folder / "sample_sizes.csv"))
    if "status" in cells:
        tables["Skipped and failed cells"] = troubles(cells)
        tables["Trained with"] = read_table(folder / "environments.csv")
    return {
        "question": QUESTIONS[folder.name],
        "incomplete": incompleteness(cells),
        "findings": list(findings(folder, rates)),
        "tables": {title: table.astype(object).fillna("") for title, table in tables.items()},
    }


def findings(folder: Path, rates: pd.DataFrame) -> Iterator[str]:
    """The verdicts in plain words."""
    for name, *counts in tally(rates).to_numpy():
        parts = [f"{count} {words}" for count, words in zip(counts, VERDICTS.values(), strict=True) if count]
        yield f"{name}, {sum(counts)} {'curve' if sum(counts) == 1 else 'curves'}: {'; '.join(parts)}."
    if folder.name == "margin":
        if proxied := list(rates.loc[rates["distance"] == "proxy", "problem"].unique()):
            yield (
                f"The boundary of {', '.join(proxied)} is unknown, so the margin exponent shown is that of Φ0's proxy "
                "distance. At γ > 0 the risk is that of the filtered data, which leaves out Φ0's own mistakes."
            )
        if (covered := read_table(folder / "backtest.csv")["covered"].dropna()).size:
            yield (
                f"With each curve's largest size hidden, the interval for the samples needed held that size in "
                f"{int(covered.sum())} of {len(covered)} curves."
            )


def needed(sizes: pd.DataFrame) -> pd.DataFrame:
    def count(value: float) -> str:
        return "unknown" if pd.isna(value) else "no limit" if value == float("inf") else f"{float(f'{value:.2g}'):,.0f}"

    return pd.DataFrame(
        {
            "problem": sizes["problem"],
            "variant": sizes["variant"],
            "gamma": [f"{gamma:g}" if gamma else "natural" for gamma in sizes["gamma"]],
            "target risk": sizes["target_risk"].map("{:g}".format),
            "n": sizes["n"].map(count).replace("no limit", "never"),
            "95% interval": sizes["n_low"].map(count) + " to " + sizes["n_high"].map(count),
            "basis": sizes["extrapolated"].map({True: "extrapolated", False: "within the sizes run"}),
        }
    )


def troubles(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells without a sound result. A long list ends with a count of the rest."""
    reason = cells["reason"].astype(object)
    if "failed_fit" in cells:
        failed = cells["train_error"].map("failed fit: training error {:.1%}".format)
        reason = reason.mask(cells["failed_fit"].eq(True), failed)
    listed = cells.loc[:, :"seed"].assign(status=cells["status"], reason=reason).dropna(subset="reason").astype(object)
    if len(listed) <= MAX_LISTED:
        return listed
    rest = pd.DataFrame({"reason": [f"and {len(listed) - MAX_LISTED:,} more, in cells.csv"]})
    return pd.concat([listed[:MAX_LISTED], rest])
