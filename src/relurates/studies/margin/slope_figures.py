"""The fitted slopes against γ and against d. A family is a set of problems that differ only in d."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from relurates.plots.loglog import explain
from relurates.plots.names import gamma_name
from relurates.plots.style import panels, shades, shared_legend

SLOPE = "slope of the risk against $n$"
CURVE = ["problem", "gamma", "dim"]


def slope_against_gamma(rates: pd.DataFrame) -> Figure:
    """A panel for each family and variant, and a curve for each d."""
    groups = rates.groupby(["family", "variant"], sort=False)
    figure, grid = panels(groups.ngroups)
    colours = shades(rates["dim"])
    for dim, colour in colours.items():
        grid[0].plot([], [], "o-", color=colour, markersize=3, label=f"$d = {dim}$")
    for axes, ((family, variant), panel) in zip(grid, groups, strict=True):
        for (_, dim), curve in panel.groupby(["problem", "dim"]):
            draw_estimates(axes, curve, "gamma", "slope", colours[dim])
        axes.plot(panel.groupby("gamma")["theory"].mean(), "--", color="black", linewidth=0.8)
        axes.set(xlabel=r"margin exponent $\gamma$", ylabel=SLOPE, title=title_of(family, variant, rates))
        frame_slopes(axes, panel["slope"])
        axes.grid(linewidth=0.4, alpha=0.5)
    explain(grid[-1], "the bound, for the true exponent", "--")
    return shared_legend(figure)


def against_dimension(rates: pd.DataFrame, curves: pd.DataFrame) -> Figure:
    """For each family and variant, the slope and beside it the mean risk at the largest n that most curves span."""
    groups = rates.groupby(["family", "variant"], sort=False)
    figure, grid = panels(2 * groups.ngroups, columns=2, height=2.1)
    colours = shades(rates["gamma"])
    for gamma, colour in colours.items():
        grid[0].plot([], [], "o-", color=colour, markersize=3, label=gamma_name(gamma))
    for slope_axes, level_axes, ((family, variant), panel) in zip(grid[::2], grid[1::2], groups, strict=True):
        measured = curves[curves["risk"] > 0].merge(panel[["problem", "variant", "gamma", "dim"]])
        size = most_shared_size(measured)
        levels = levels_at(measured, size)
        for gamma, curve in panel.groupby("gamma"):
            draw_estimates(slope_axes, curve, "dim", "slope", colours[gamma])
            draw_estimates(level_axes, levels[levels["gamma"] == gamma], "dim", "risk", colours[gamma])
        slope_axes.set(ylabel=SLOPE)
        frame_slopes(slope_axes, panel["slope"])
        if len(levels):
            level_axes.set(ylabel=f"mean risk at $n$ = {size:,}", yscale="log")
        dims = sorted(set(panel["dim"]))
        for axes in (slope_axes, level_axes):
            axes.set_xticks(dims)  # gives an empty panel positive limits
            axes.set(xscale="log", xlabel="dimension $d$", title=title_of(family, variant, rates))
            axes.set_xticks(dims, map(str, dims))
            axes.set_xticks([], minor=True)
            axes.grid(linewidth=0.4, alpha=0.5)
    return shared_legend(figure)


def most_shared_size(curves: pd.DataFrame) -> int:
    """The largest size that more than half as many curves span as the most spanned one."""
    spans = curves.groupby(CURVE)["n"].agg(["min", "max"])
    counts = pd.Series({n: ((spans["min"] <= n) & (n <= spans["max"])).sum() for n in curves["n"].unique()})
    return int(counts.index[counts > counts.max() / 2].max()) if len(curves) else 0


def levels_at(curves: pd.DataFrame, size: int) -> pd.DataFrame:
    """The risk of each curve that spans `size`, on a straight log-log line between its two nearest sizes."""
    curves = curves.assign(risk_low=curves["risk_low"].clip(lower=curves["risk"] / 3))  # for the log axis
    columns = ["risk", "risk_low", "risk_high"]
    rows = []
    for key, curve in curves.sort_values("n").groupby(CURVE):
        if curve["n"].min() <= size <= curve["n"].max():
            logs = [np.interp(np.log(size), np.log(curve["n"]), np.log(curve[column])) for column in columns]
            rows.append([*key, *np.exp(logs)])
    return pd.DataFrame(rows, columns=[*CURVE, *columns])


def draw_estimates(axes: Axes, rows: pd.DataFrame, x: str, y: str, colour: ColorType) -> None:
    """Points with the intervals in the columns `<y>_low` and `<y>_high`."""
    rows = rows.sort_values(x)
    axes.plot(rows[x], rows[y], "o-", color=colour, markersize=3, linewidth=1)
    axes.vlines(rows[x], rows[f"{y}_low"], rows[f"{y}_high"], color=colour, linewidth=0.8)


def frame_slopes(axes: Axes, slopes: pd.Series) -> None:
    """Cut off an interval that is so wide that it would squash the others."""
    low, high = axes.get_ylim()
    axes.set_ylim(np.fmax(low, slopes.min() - 1), np.fmin(high, np.fmax(0, slopes.max()) + 0.5))


def title_of(family: str, variant: str, rates: pd.DataFrame) -> str:
    return f"{family}, {variant}" if rates.loc[rates["family"] == family, "variant"].nunique() > 1 else family
