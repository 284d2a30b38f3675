"""Figure 7 of the margin paper: a panel for each problem, and a curve for each γ."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from relurates.curves.resolution import RESOLVING_ERRORS, with_half_an_error
from relurates.plots.loglog import draw_slope, draw_zeros, explain, finish
from relurates.plots.style import gamma_bar, mark_incomplete, panels, shades, shared_legend
from relurates.studies.learning.study import CURVE
from relurates.studies.margin.rates import above_bayes, has_rivals

DrawCurve = Callable[[Axes, pd.DataFrame, ColorType], None]


def figure_7(cells: pd.DataFrame, rates: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    """By the weighted estimate of the risk, and by the paper's count of test errors."""
    cells = cells.merge(rates[[*CURVE, "slope", "intercept"]])
    figure = by_problem(above_bayes(cells), draw_risk, risk_name)
    explain_risk(figure.axes[0])
    yield "fig7_risk", mark_incomplete(shared_legend(figure), cells)

    figure = by_problem(cells, draw_count, lambda _: "error on the test set")
    explain(figure.axes[0], "mean ± sd", "o-", markersize=3)
    yield "fig7_test_error", mark_incomplete(shared_legend(figure), cells)


def risk_name(cells: pd.DataFrame) -> str:
    return "excess risk" if cells["is_excess"].any() else "risk"


def by_problem(cells: pd.DataFrame, draw_one: DrawCurve, label: Callable[[pd.DataFrame], str]) -> Figure:
    is_compared = has_rivals(cells)
    groups = cells.groupby(["problem", "variant", "dim"], sort=False)
    figure, grid = panels(groups.ngroups, height=2.6)
    colours = shades(cells["gamma"])
    for axes, ((problem, variant, dim), panel) in zip(grid, groups, strict=True):
        for gamma, curve in panel.dropna(subset="risk").groupby("gamma"):
            draw_one(axes, curve, colours[gamma])
        name = f"{problem}, {variant}" if is_compared[panel.index].any() else problem
        finish(axes, "training size $n$", label(panel), f"{name} ($d = {dim}$)")
    gamma_bar(figure, grid, colours)
    return figure


def draw_risk(axes: Axes, curve: pd.DataFrame, colour: ColorType) -> None:
    """The points are those that the line is fitted to. One is hollow if most of its seeds are unresolved."""
    risks = pd.Series(with_half_an_error(curve["n"], curve["risk"], curve["risk_se"]), curve["n"])
    logs = np.log(risks.where(risks > 0)).groupby("n")
    centre = np.exp(logs.mean())
    spread = np.exp(logs.std())
    draw_with_band(axes, centre, centre / spread, centre * spread, colour)

    is_unresolved = curve["unresolved"].eq(True).groupby(curve["n"]).mean() > 0.5
    if is_unresolved.any():
        axes.plot(centre[is_unresolved], "o", color=colour, markersize=3, markerfacecolor="white", markeredgewidth=0.7)
        explain(axes, f"under {RESOLVING_ERRORS} errors", "o", markersize=3, markerfacecolor="white")
    failed = curve[curve["failed_fit"].eq(True) & (curve["risk"] > 0)]
    if len(failed):
        axes.plot(failed["n"], failed["risk"], "x", color=colour, markersize=3, markeredgewidth=0.6)
        explain(axes, "failed fit", "x", markersize=3)
    slope, intercept = curve[["slope", "intercept"]].iloc[0]
    first, last = centre.index[[0, -1]]
    draw_slope(axes, (first, last), np.exp(intercept) * first**slope, slope, colour)


def explain_risk(axes: Axes) -> None:
    explain(axes, "geometric mean ± sd", "o-", markersize=3)
    explain(axes, "fitted line", "--")


def draw_count(axes: Axes, curve: pd.DataFrame, colour: ColorType) -> None:
    shares = (curve["test_errors"] / curve["test_size"]).groupby(curve["n"])
    mean = shares.mean().where(lambda mean: mean > 0)
    lower = (mean - shares.std()).clip(lower=mean / 3)  # a log axis has no room for a band that reaches zero
    draw_with_band(axes, mean, lower, mean + shares.std(), colour)


def draw_with_band(axes: Axes, centre: pd.Series, lower: pd.Series, upper: pd.Series, colour: ColorType) -> None:
    """The series are indexed by n. A size without a `centre` had no error in any seed."""
    axes.plot(centre, "o-", color=colour, linewidth=1, markersize=3, markeredgewidth=0)
    axes.fill_between(centre.index, lower, upper, color=colour, alpha=0.09, linewidth=0)
    draw_zeros(axes, centre.index[centre.isna()], colour)
