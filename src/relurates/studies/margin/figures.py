"""The margin study's figures of results."""

from collections.abc import Iterator, Mapping

import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from relurates.plots.loglog import draw_slope, explain, finish
from relurates.plots.names import gamma_name
from relurates.plots.style import gamma_bar, mark_incomplete, panels, shades, shared_legend
from relurates.studies.learning.study import CURVE
from relurates.studies.margin.bound_figure import between_bounds
from relurates.studies.margin.figure_7 import draw_risk, explain_risk, figure_7, risk_name
from relurates.studies.margin.rates import above_bayes, has_rivals
from relurates.studies.margin.slope_figures import against_dimension, slope_against_gamma


def draw(
    cells: pd.DataFrame,
    curves: pd.DataFrame,
    rates: pd.DataFrame,
    margin_mass: pd.DataFrame,
    families: Mapping[str, str],
    against_gamma: list[str],
    against_dim: list[str],
    has_lower_bound: bool,
) -> Iterator[tuple[str, Figure]]:
    """`against_gamma` and `against_dim` name the problems whose slopes are drawn against γ, and against d."""
    if has_lower_bound:
        yield "lower_bound", mark_incomplete(between_bounds(curves, rates), cells)
    yield from figure_7(cells, rates)
    rates = rates.assign(family=rates["problem"].map(families))
    if against_gamma:
        chosen = rates[rates["problem"].isin(against_gamma) & (rates["gamma"] > 0)]
        yield "slope_vs_gamma", mark_incomplete(slope_against_gamma(chosen), cells)
    if against_dim:
        chosen = rates[rates["problem"].isin(against_dim)]
        yield "slope_vs_dim", mark_incomplete(against_dimension(chosen, curves), cells)
    if len(measured := rates[rates["distance"] != "none"]):
        yield "margin_mass", mass_near_boundary(margin_mass, measured)
    if len(compared := cells[has_rivals(cells)]):
        yield "variants", variants(above_bayes(compared).merge(rates[[*CURVE, "slope", "intercept"]]))


def variants(cells: pd.DataFrame) -> Figure:
    """A panel for each problem and γ, and a curve for each variant."""
    groups = cells.groupby(["problem", "gamma"], sort=False)
    figure, grid = panels(groups.ngroups)
    names = cells["variant"].unique()
    colours = dict(zip(names, sns.color_palette("colorblind", len(names)), strict=True))
    for variant, colour in colours.items():
        grid[0].plot([], [], color=colour, label=variant)
    for axes, ((problem, gamma), panel) in zip(grid, groups, strict=True):
        for variant, curve in panel.dropna(subset="risk").groupby("variant"):
            draw_risk(axes, curve, colours[variant])
        finish(axes, "training size $n$", risk_name(panel), f"{problem}, {gamma_name(gamma)}")
    explain_risk(grid[-1])
    return mark_incomplete(shared_legend(figure), cells)


def mass_near_boundary(mass: pd.DataFrame, rates: pd.DataFrame) -> Figure:
    """μ(dist ≤ ε) against ε, with the measured exponent drawn over the range that it is fitted to."""
    problems = rates.drop_duplicates(["problem", "gamma"]).groupby(["problem", "distance"], sort=False)
    figure, grid = panels(problems.ngroups)
    colours = shades(rates["gamma"])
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
    gamma_bar(figure, grid, colours)
    explain(grid[-1], "measured exponent", "--")
    explain(grid[-1], "end of its range", "|")
    shared_legend(figure)
    return figure
