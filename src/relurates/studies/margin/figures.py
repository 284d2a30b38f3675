"""Figure 7 of the margin paper, and the figures that go with it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relurates.plots.loglog import draw_curve, draw_slope, draw_spread, explain, finish
from relurates.plots.style import gamma_name, mark_incomplete, panels, shades, shared_legend
from relurates.studies.learning.figure import learning_curves

MAX_CURVES = 5  # in one panel


def draw(
    cells: pd.DataFrame, rates: pd.DataFrame, margin_mass: pd.DataFrame, **outlook: pd.DataFrame
) -> Iterator[tuple[str, Figure]]:
    yield "learning_curves", learning_curves(cells, **outlook)
    yield from figure_7(cells, rates)
    if len(measured := rates[rates["distance"] != "none"]):
        yield "margin_mass", mass_near_boundary(margin_mass, measured)
    if cells["variant"].nunique() > 1:
        yield "variants", variants(cells)


def figure_7(cells: pd.DataFrame, rates: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    cells = cells.merge(rates[["problem", "variant", "gamma", "theory"]])
    yield "fig7_risk", error_against_n(cells, "risk", "risk (weighted estimate)")
    counted = cells.assign(count=cells["test_errors"] / cells["test_size"], count_limit=3 / cells["test_size"])
    yield "fig7_test_error", error_against_n(counted, "count", "error on the test set")


def error_against_n(cells: pd.DataFrame, error: str, label: str) -> Figure:
    """A panel for each problem and variant, and a curve for each γ. Many γ take turns in several rows."""
    gammas = cells.groupby("problem")["gamma"]
    cells = cells.assign(row=(gammas.rank("dense") - 1) % np.ceil(gammas.transform("nunique") / MAX_CURVES))
    groups = cells.sort_values("row", kind="stable").groupby(["row", "variant", "problem", "dim"], sort=False)
    figure, grid = panels(groups.ngroups, height=2.9)
    colours = shades(cells["gamma"])
    list_gammas(grid[0], colours, "o-")
    for axes, ((_, variant, problem, dim), panel) in zip(grid, groups, strict=True):
        for gamma, curve in panel.groupby("gamma"):
            draw_spread(axes, curve, "n", error, colours[gamma])
            draw_curve(axes, curve, "n", error, colours[gamma], theory=curve["theory"].iloc[0])
            mark_failed_fits(axes, curve, error, colours[gamma])
        if (shown := panel[panel[error] > 0]).size:
            first = shown[shown["n"] == shown["n"].min()]
            top = first.groupby("gamma")[error].median().max()
            draw_slope(axes, (shown["n"].min(), shown["n"].max()), 2 * top, -1, "black", ":")
        name = f"{problem}, {variant}" if cells["variant"].nunique() > 1 else problem
        finish(axes, "training size $n$", label, f"{name} ($d = {dim}$)")
    explain(grid[-1], "median of seeds", "o-", markersize=3)
    if cells["seed"].nunique() > 1:
        explain(grid[-1], "mean ± sd", "-", linewidth=5, alpha=0.2)
    if cells["theory"].notna().any():
        explain(grid[-1], r"$n^{-\gamma/(2+\gamma)}$", "--")
    explain(grid[-1], "$n^{-1}$", ":")
    explain_marks(grid[-1], cells, error)
    shared_legend(figure)
    return mark_incomplete(figure, cells)


def list_gammas(axes: Axes, colours: dict[float, tuple[float, float, float]], style: str) -> None:
    """Legend entries in the order of γ, whichever panels have them."""
    for gamma, colour in colours.items():
        axes.plot([], [], style, color=colour, markersize=3, label=gamma_name(gamma))


def mark_failed_fits(axes: Axes, curve: pd.DataFrame, error: str, colour: tuple[float, ...]) -> None:
    failed = curve[curve["failed_fit"].eq(True) & (curve[error] > 0)]
    axes.plot(failed["n"], failed[error], "x", color=colour, markersize=4)


def explain_marks(axes: Axes, cells: pd.DataFrame, error: str) -> None:
    if cells["failed_fit"].eq(True).any():
        explain(axes, "failed fit", "x", markersize=4)
    if cells[error].eq(0).any():
        explain(axes, "no error: upper limit", "v", markerfacecolor="none", markersize=4)


def variants(cells: pd.DataFrame) -> Figure:
    """A panel for each problem and γ, and a curve for each variant."""
    groups = cells.groupby(["problem", "gamma"], sort=False)
    figure, grid = panels(groups.ngroups)
    colours = sns.color_palette("colorblind", cells["variant"].nunique())
    for axes, ((problem, gamma), panel) in zip(grid, groups, strict=True):
        for colour, (variant, curve) in zip(colours, panel.groupby("variant", sort=False), strict=True):
            draw_spread(axes, curve, "n", "risk", colour)
            draw_curve(axes, curve, "n", "risk", colour, variant)
            mark_failed_fits(axes, curve, "risk", colour)
        finish(axes, "training size $n$", "risk", f"{problem}, {gamma_name(gamma)}")
    explain_marks(grid[-1], cells, "risk")
    shared_legend(figure)
    return mark_incomplete(figure, cells)


def mass_near_boundary(mass: pd.DataFrame, rates: pd.DataFrame) -> Figure:
    """μ(dist ≤ ε) against ε, with the measured exponent drawn over the range that it is fitted to."""
    problems = rates.drop_duplicates(["problem", "gamma"]).groupby(["problem", "distance"], sort=False)
    figure, grid = panels(problems.ngroups)
    colours = shades(rates["gamma"])
    list_gammas(grid[0], colours, "-")
    for axes, ((problem, distance), fits) in zip(grid, problems, strict=True):
        for fit in fits.itertuples():
            curve = mass[(mass["problem"] == problem) & (mass["gamma"] == fit.gamma)]
            axes.plot(curve["distance"], curve["mass"], color=colours[fit.gamma])
            if (tail := curve[curve["distance"] <= fit.fitted_within]).size and fit.margin_exponent > 0:
                end = tail.iloc[-1]
                start = tail["mass"].iloc[0]
                nearest = end["distance"] * (start / end["mass"]) ** (1 / fit.margin_exponent)
                draw_slope(axes, (end["distance"], nearest), end["mass"], fit.margin_exponent, "black")
                axes.plot(end["distance"], end["mass"], "|", color="black")
        name = "proxy distance" if distance == "proxy" else "distance"
        finish(axes, rf"{name} $\varepsilon$", r"$\mu(\mathrm{dist} \leq \varepsilon)$", problem)
    explain(grid[-1], "measured exponent", "--")
    explain(grid[-1], "end of its range", "|")
    shared_legend(figure)
    return figure
