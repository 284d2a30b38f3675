"""What more data would buy, in words. `sizes` are rows of sample_sizes.csv."""

from typing import Any

import numpy as np
import pandas as pd
from tabulate import tabulate

from relurates.curves.outlook import NEGLIGIBLE, as_percent
from relurates.curves.wording import curve_name, digits, learner_name, rounded_size, span_of
from relurates.studies.learning.outlook import SPOTS
from relurates.studies.study import Tables

LEARNER = ["problem", "gamma", "variant"]


def spot_titles(sizes: pd.DataFrame) -> dict[str, str]:
    titles = {spot: f"{spot.removesuffix('x')}× the data" for spot in SPOTS[:-1]}
    budget = sizes["budget"].max()
    return titles if pd.isna(budget) else titles | {"budget": f"n = {budget:,.0f}"}


def expected(row: Any, spot: str) -> str:
    risk, low, high = (getattr(row, f"risk_{spot}{end}") for end in ("", "_low", "_high"))
    return "no forecast" if pd.isna(risk) else f"{digits(risk)} [{digits(low)}, {digits(high)}]"


def floor(row: Any) -> str:
    return "cannot tell yet" if pd.isna(row.floor_low) else span_of(row.floor_low, row.floor_high)


def reach(row: Any) -> str:
    match row.answer:
        case "already_met":
            text = f"already met at the smallest size, n = {row.n:,.0f}"
        case "measured":
            text = f"measured, at about n = {rounded_size(row.n)}"
        case "forecast":
            end = f"to {rounded_size(row.n_high)}" if np.isfinite(row.n_high) else "or more"
            text = f"forecast at about n = {rounded_size(row.n)} ({rounded_size(row.n_low)} {end})"
        case _:
            text = row.answer
    return f"{text}; {row.reason}" if pd.notna(row.reason) and row.reason else text


def chances(row: Any, titles: dict[str, str]) -> dict[str, str]:
    """Empty for a target that was reached."""
    values = {title: getattr(row, f"chance_{spot}") for spot, title in titles.items()}
    return {
        title: as_percent(chance) if row.extrapolated and pd.notna(chance) else "" for title, chance in values.items()
    }


def has_a_chance(row: Any, titles: dict[str, str]) -> bool:
    """Whether the target is within reach at any of the sizes shown."""
    return any(getattr(row, f"chance_{spot}") >= NEGLIGIBLE for spot in titles)


def best_first(sizes: pd.DataFrame) -> pd.DataFrame:
    return sizes.sort_values(["best", "n", "risk_10x"], ascending=[False, True, True])


def expectations(sizes: pd.DataFrame) -> pd.DataFrame:
    titles = spot_titles(sizes)
    rows = []
    for row in sizes.drop_duplicates(LEARNER).itertuples():
        names = {"problem": curve_name(row.problem, row.gamma), "learner": learner_name(row.variant)}
        risks = {title: expected(row, spot) for spot, title in titles.items()}
        rows.append(names | risks | {"levels off at": floor(row)})
    return pd.DataFrame(rows)


def targets(sizes: pd.DataFrame) -> pd.DataFrame:
    """Each target's best learner comes first."""
    titles = {spot: f"chance by {title}" for spot, title in spot_titles(sizes).items()}
    rows = []
    for (problem, gamma, target), own in sizes.groupby(["problem", "gamma", "target_risk"], sort=False):
        for row in best_first(own).itertuples():
            learner = learner_name(row.variant) + (" (best)" if row.clear_lead and len(own) > 1 else "")
            names = {"problem": curve_name(problem, gamma), "target": f"{target:g}", "learner": learner}
            rows.append(names | {"answer": reach(row)} | chances(row, titles))
    return pd.DataFrame(rows)


def report_tables(sizes: pd.DataFrame) -> Tables:
    if sizes.empty:
        return {}
    return {"The risk to expect with more data [95%]": expectations(sizes), "Samples needed": targets(sizes)}


def lines(sizes: pd.DataFrame) -> list[str]:
    """All the answers for one problem at one γ."""
    if sizes.empty:
        return []
    text = [
        "",
        "What to expect with more data, with 95% intervals:",
        *as_lines(expectations(sizes).drop(columns="problem")),
    ]
    titles = spot_titles(sizes)
    for target, own in sizes.groupby("target_risk", sort=False):
        is_open = len(own) > 1 and not own["clear_lead"].any()
        text += ["", f"To reach {target:g}{', no learner is clearly ahead' if is_open else ''}:"]
        for row in best_first(own).itertuples():
            text.append(f"  {learner_name(row.variant)}: {reach(row)}.")
            odds = [f"{chance} by {title}" for title, chance in chances(row, titles).items() if chance]
            if odds and (row.best or is_open) and has_a_chance(row, titles):
                text.append(f"    Its chance is {', '.join(odds)}.")
    return text


def tenfold(sizes: pd.DataFrame, variant: str) -> str:
    """A sentence on one learner's forecast, if it has one."""
    for row in sizes[sizes["variant"] == variant].dropna(subset="risk_10x").itertuples():
        return (
            f" With ten times as many, expect {digits(row.risk_10x)} ({span_of(row.risk_10x_low, row.risk_10x_high)})."
        )
    return ""


def as_lines(table: pd.DataFrame) -> list[str]:
    text = tabulate(table, "keys", "plain", showindex=False, disable_numparse=True)
    return [f"  {line}" for line in text.splitlines()]


def backtest_sentences(backtest: pd.DataFrame) -> list[str]:
    tested = backtest.dropna(subset="covered")
    if tested.empty:
        return []
    multiple = (tested["hidden_n"] / tested["seen_n"]).median()
    return [
        f"With the larger sizes hidden, the forecast's 95% interval held the risk at typically {multiple:.2g} times "
        f"the data in {int(tested['covered'].sum())} of {len(tested)} curves. Its ends were typically a factor of "
        f"{tested['width'].median():.2g} apart."
    ]
