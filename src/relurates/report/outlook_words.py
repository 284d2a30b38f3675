"""What more data would buy, in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from tabulate import tabulate

from relurates.curves.measured import MeasuredCurves
from relurates.curves.outlook import NEGLIGIBLE, as_percent
from relurates.curves.prospects import MORE_DATA
from relurates.curves.scale import Scale
from relurates.curves.wording import digits, learner_name, rounded_size, span_of


def spot_titles(curves: MeasuredCurves) -> dict[str, str]:
    titles = {spot: f"{multiple}× the data" for spot, multiple in MORE_DATA.items()}
    if curves.unit != "rows" and len(curves.sample_sizes):
        largest = curves.sample_sizes["largest_n"].max()
        titles = {spot: f"{multiple * largest:,} {curves.unit}" for spot, multiple in MORE_DATA.items()}
    return titles | {"budget": counted(f"{curves.budget:,}", curves.unit)} if curves.budget else titles


def counted(size: str, unit: str) -> str:
    return f"n = {size}" if unit == "rows" else f"{size} {unit}"


def beyond_the_table(size: float, curves: MeasuredCurves) -> str:
    """How many more subjects a size is than the user has."""
    if curves.unit == "rows" or not curves.about:
        return ""
    rows = curves.about["rows"]
    owned = rows.loc[rows["group"] == "subjects", "rows"].sum()
    more = float(f"{size:.2g}") - owned
    return f", which is {more:,.0f} more than your {owned:,}" if more > 0 else f", and you have {owned:,}"


def expected(row: Any, spot: str, scale: Scale) -> str:
    """`row` is one of sample_sizes.csv, here and below."""
    risk, *risks = (getattr(row, f"risk_{spot}{end}") for end in ("", "_low", "_high"))
    if pd.isna(risk):
        return "no forecast"
    low, high = scale.interval(*risks)
    return f"{digits(scale.score(risk))} [{digits(low)}, {digits(high)}]"


def floor(row: Any, scale: Scale) -> str:
    return "cannot tell yet" if pd.isna(row.floor_low) else span_of(*scale.interval(row.floor_low, row.floor_high))


def reach(row: Any, curves: MeasuredCurves) -> str:
    match row.answer:
        case "already_met":
            text = f"already met at the smallest size, {counted(f'{row.n:,.0f}', curves.unit)}"
        case "measured":
            text = f"measured, at about {counted(rounded_size(row.n), curves.unit)}"
        case "forecast":
            end = f"to {rounded_size(row.n_high)}" if np.isfinite(row.n_high) else "or more"
            text = f"forecast at about {counted(rounded_size(row.n), curves.unit)} ({rounded_size(row.n_low)} {end})"
            text += beyond_the_table(row.n, curves)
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


def expectations(curves: MeasuredCurves) -> pd.DataFrame:
    rows = []
    forecast = curves.sample_sizes[~curves.sample_sizes["variant"].isin(list(curves.withheld))]
    for row in forecast.drop_duplicates("variant").itertuples():
        scale = curves.scale_of(row.variant)
        scores = {title: expected(row, spot, scale) for spot, title in spot_titles(curves).items()}
        rows.append({"learner": learner_name(row.variant)} | scores | {"levels off at": floor(row, scale)})
    return pd.DataFrame(rows)


def targets(curves: MeasuredCurves) -> pd.DataFrame:
    """Each target's best learner comes first."""
    titles = {spot: f"chance by {title}" for spot, title in spot_titles(curves).items()}
    rows = []
    for target, own in curves.sample_sizes.groupby("target_risk", sort=False):
        for row in best_first(own).itertuples():
            learner = learner_name(row.variant) + (" (best)" if row.clear_lead and len(own) > 1 else "")
            names = {"target": f"{curves.scale.score(target):g}", "learner": learner}
            rows.append(names | {"answer": reach(row, curves)} | chances(row, titles))
    return pd.DataFrame(rows)


def lines(curves: MeasuredCurves) -> list[str]:
    if curves.sample_sizes.empty:
        return []
    text = []
    if len(expected_scores := expectations(curves)):
        text += ["", "What to expect with more data, with 95% intervals:", *as_lines(expected_scores)]
    titles = spot_titles(curves)
    for target, own in curves.sample_sizes.groupby("target_risk", sort=False):
        is_open = len(own) > 1 and not own["clear_lead"].any()
        text += ["", f"To reach {curves.scale.score(target):g}{', no learner is clearly ahead' if is_open else ''}:"]
        for row in best_first(own).itertuples():
            text.append(f"  {learner_name(row.variant)}: {reach(row, curves)}.")
            odds = [f"{chance} by {title}" for title, chance in chances(row, titles).items() if chance]
            if odds and (row.best or is_open) and has_a_chance(row, titles):
                text.append(f"    Its chance is {', '.join(odds)}.")
    return text


def tenfold(curves: MeasuredCurves, variant: str) -> str:
    """A sentence on one learner's forecast, if it has one."""
    sizes = curves.sample_sizes
    for row in sizes[sizes["variant"] == variant].dropna(subset="risk_10x").itertuples():
        scale = curves.scale_of(variant)
        span = span_of(*scale.interval(row.risk_10x_low, row.risk_10x_high))
        return f" With ten times as many, expect {digits(scale.score(row.risk_10x))} ({span})."
    return ""


def as_lines(table: pd.DataFrame) -> list[str]:
    text = tabulate(table, "keys", "plain", showindex=False, disable_numparse=True)
    return [f"  {line}" for line in text.splitlines()]


def backtest_sentences(panels: Sequence[MeasuredCurves]) -> list[str]:
    tested = pd.concat(curves.backtest for curves in panels).dropna(subset="covered")
    if tested.empty:
        return []
    multiple = (tested["hidden_n"] / tested["seen_n"]).median()
    return [
        f"With the larger sizes hidden, the forecast's 95% interval held the risk at typically {multiple:.2g} times "
        f"the data in {int(tested['covered'].sum())} of {len(tested)} curves. Its ends were typically a factor of "
        f"{tested['width'].median():.2g} apart."
    ]
