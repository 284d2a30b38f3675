"""Every learner's forecasts and needed sizes, as the report's tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.measured import MeasuredCurves
from relurates.curves.outlook import as_percent
from relurates.curves.prospects import MORE_DATA
from relurates.curves.scale import Scale
from relurates.curves.wording import digits, learner_name, rounded_size, span_of


def spot_titles(curves: MeasuredCurves) -> dict[str, str]:
    """By the size itself, since a multiple of the largest size that was run is none of the user's data."""
    largest = curves.sample_sizes["largest_n"].max()
    sizes = {spot: multiple * largest for spot, multiple in MORE_DATA.items()}
    sizes |= {"budget": curves.budget} if curves.budget else {}
    return {spot: counted(f"{size:,}", curves.unit) for spot, size in sizes.items()}


def counted(size: str, unit: str) -> str:
    return f"n = {size}" if unit == "rows" else f"{size} {unit}"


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
        case _:
            text = row.answer
    return f"{text}; {row.reason}" if pd.notna(row.reason) and row.reason else text


def chances(row: Any, titles: dict[str, str]) -> dict[str, str]:
    """Empty for a target that was reached."""
    values = {title: getattr(row, f"chance_{spot}") for spot, title in titles.items()}
    return {
        title: as_percent(chance) if row.extrapolated and pd.notna(chance) else "" for title, chance in values.items()
    }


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


def hidden_size(row: Any, curves: MeasuredCurves) -> str:
    """`row` is one of backtest.csv."""
    scale = curves.scale_of(row.variant)
    span = span_of(*scale.interval(row.risk_low, min(row.risk_high, scale.highest_risk)))
    return (
        f"From the sizes up to {row.seen_n:,.0f} alone, the forecast for {learner_name(row.variant)} at "
        f"{row.hidden_n:,.0f} {curves.unit} is {digits(scale.score(row.risk))} (95%: {span}). It was measured at "
        f"{digits(scale.score(row.hidden_risk))}, {'inside' if row.covered else 'outside'} that range."
    )


def backtest_sentences(panels: Sequence[MeasuredCurves]) -> list[str]:
    tested = pd.concat(curves.backtest for curves in panels).dropna(subset="covered")
    if tested.empty:
        return []
    if len(panels) == 1:
        return [hidden_size(row, panels[0]) for row in tested.sort_values("hidden_risk")[:1].itertuples()]
    multiple = (tested["hidden_n"] / tested["seen_n"]).median()
    return [
        f"With the larger sizes hidden, the forecast's 95% interval held the risk at typically {multiple:.2g} times "
        f"the data in {int(tested['covered'].sum())} of {len(tested)} curves. Its ends were typically a factor of "
        f"{tested['width'].median():.2g} apart."
    ]
