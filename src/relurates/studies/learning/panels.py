"""A study's cells as measured curves, one set for each problem and γ, and the tables and figure that they give."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from relurates.curves.measured import CONSTANT, MeasuredCurves
from relurates.curves.two_sided import netted
from relurates.measures.measure import Measure
from relurates.studies.learning.analysis import Analysis
from relurates.studies.learning.tables import Named
from relurates.studies.study import Tables


def at_gamma(gamma: float) -> str:
    return f"at γ = {gamma:g}" if gamma else ""


def curve_name(problem: str, gamma: float) -> str:
    return f"{problem} {at_gamma(gamma)}".strip()


def panels_of(tables: Tables, analysis: Analysis) -> list[MeasuredCurves]:
    """From the study's `cells` and `yardsticks`, and from its descriptions of users' tables where those are given."""
    parts = [tables["cells"].assign(yardstick=False), tables["yardsticks"].assign(yardstick=True)]
    cells = pd.concat([part for part in parts if len(part)], ignore_index=True)
    cells["gamma"] = cells.get("gamma", 0.0)
    return [
        panel(own, problem, gamma, tables, analysis)
        for (problem, gamma), own in cells.groupby(["problem", "gamma"], sort=False)
    ]


def panel(cells: pd.DataFrame, problem: str, gamma: float, tables: Tables, analysis: Analysis) -> MeasuredCurves:
    first = cells.iloc[0]
    # Φ0's filter drops the rows that it gets wrong, after which even coin flips look learnable.
    is_filtered = bool(gamma) and pd.notna(first.get("proxy_error"))
    scale = Measure.kinds()[first["measure"]].scale if pd.notna(first.get("measure")) else analysis.scale
    test_fraction = analysis.test_fractions.get(problem, 0)
    has_origins = first.get("split") == "time" and test_fraction < 1
    cells = with_train_risk(cells)
    return MeasuredCurves(
        cells=netted(cells, scale) if scale.is_two_sided else cells,
        scale=scale,
        problem=problem,
        unit=first["unit"] if pd.notna(first.get("unit")) else "rows",
        test_fraction=0 if has_origins else test_fraction,
        is_in_time=first.get("split") == "time",
        is_independent=problem not in analysis.correlated,
        is_on_new_data=not is_filtered,
        target_risks=analysis.target_risks,
        budget=analysis.budget,
        label_cost=analysis.label_cost,
        labels={"gamma": gamma},
        condition=at_gamma(gamma),
        cautions=[filter_caution(first["proxy_error"])] if is_filtered else [],
        about=about(tables, problem, gamma),
    )


def with_train_risk(cells: pd.DataFrame) -> pd.DataFrame:
    """With the risk on the training sample, if the cells store it in the curve's own measure.

    `train_error` weighs all rows alike, so it is no balanced error. A study that names no measure counts errors, or
    else has an excess risk and no `train_error`.
    """
    measure = cells["measure"].iloc[0] if "measure" in cells else None
    if (pd.isna(measure) or measure == "error") and "train_error" in cells:
        return cells.assign(train_risk=cells["train_error"].astype(float))
    if measure == "mse":
        return cells.assign(train_risk=cells["train_loss"].astype(float))
    if measure == "rmse":
        return cells.assign(train_risk=cells["train_loss"].astype(float) ** 0.5)
    if measure == "r2":  # the constant's loss is the variance of the sample's labels
        loss = cells["train_loss"].astype(float)
        variance = loss.where(cells["variant"] == CONSTANT).groupby([cells["n"], cells["seed"]]).transform("max")
        return cells.assign(train_risk=loss / variance.where(variance > 0))
    return cells


def filter_caution(proxy_error: float) -> str:
    return (
        "These risks leave out the points that Φ0 gets wrong, so they are not the error on new data. "
        f"Φ0's own held-out error is {proxy_error:.1%}."
    )


def about(tables: Tables, problem: str, gamma: float) -> dict[str, pd.DataFrame]:
    if "rows" not in tables or problem not in set(tables["rows"]["problem"]):
        return {}
    own = {name: tables[name] for name in ("rows", "columns", "notes", "learners", "class_errors")}
    own["class_errors"] = own["class_errors"][own["class_errors"]["gamma"] == gamma]
    return {name: table[table["problem"] == problem] for name, table in own.items()}


def curve_tables(panels: Sequence[MeasuredCurves]) -> Named:
    """The mean curves of variants and yardsticks, their comparisons, and their forecasts."""
    yield "curves.csv", joined([curves.table.assign(**proxy_error(curves)) for curves in panels])
    yield "comparisons.csv", joined([curves.comparisons for curves in panels])
    for name in ("forecasts", "sample_sizes", "backtest"):
        yield f"{name}.csv", joined([with_dimension(getattr(curves, name), curves) for curves in panels])


def joined(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table would change the others' types."""
    return pd.concat([table for table in tables if len(table)] or tables)


def proxy_error(curves: MeasuredCurves) -> dict[str, float]:
    return {"proxy_error": curves.cells["proxy_error"].iloc[0]} if "proxy_error" in curves.cells else {}


def with_dimension(table: pd.DataFrame, curves: MeasuredCurves) -> pd.DataFrame:
    table = table.copy()
    table.insert(2, "dim", curves.cells["dim"].iloc[0])
    return table


def draw(analysis: Analysis, titles: Mapping[str, str], **tables: pd.DataFrame) -> Iterator[tuple[str, Any]]:
    """`titles` has those of the problems that are not titled by their name."""
    from relurates.report.figure import learning_curves

    panels = panels_of(tables, analysis)
    yield "learning_curves", learning_curves(panels, [title_of(curves, titles) for curves in panels])


def title_of(curves: MeasuredCurves, titles: Mapping[str, str]) -> str:
    if not (gamma := curves.labels["gamma"]):
        return titles.get(curves.problem, curves.problem)
    title = rf"{curves.problem}, $\gamma = {gamma:g}$"
    if not curves.is_on_new_data:
        title += "\n" + rf"without $\Phi_0$'s own error of {proxy_error(curves)['proxy_error']:.1%}"
    return title
