"""The mean risks between the bound that no learner can beat, and that of Theorem 3."""

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relurates.plots.loglog import finish
from relurates.plots.names import gamma_name
from relurates.plots.style import panels, shared_legend
from relurates.report.figure import draw_lower_bound, draw_mean


def between_bounds(curves: pd.DataFrame, rates: pd.DataFrame) -> Figure:
    """A panel for each problem and γ that has a lower bound."""
    curves = curves[curves["lower_bound"].notna()]
    groups = curves.groupby(["problem", "gamma"], sort=False)
    figure, grid = panels(max(1, groups.ngroups))
    names = curves["variant"].unique()
    colours = dict(zip(names, sns.color_palette("colorblind", len(names)), strict=True))
    for axes, ((problem, gamma), panel) in zip(grid, groups, strict=False):
        for variant, curve in panel.groupby("variant", sort=False):
            draw_mean(axes, curve, colours[variant], variant)
        draw_lower_bound(axes, panel)
        own = rates[(rates["problem"] == problem) & (rates["gamma"] == gamma)].dropna(subset="theory")
        networks = panel[~panel["yardstick"] & (panel["risk"] > 0)]
        if len(own) and len(networks):
            draw_theory(axes, networks, own["theory"].iloc[0], has_log_factor=own["log_allowance"].max() > 0)
        finish(axes, "training size $n$", "mean risk", f"{problem}, {gamma_name(gamma)}")
    return shared_legend(figure)


def draw_theory(axes: Axes, curves: pd.DataFrame, slope: float, has_log_factor: bool) -> None:
    """The theorem leaves its constant open. This takes the least with which some variant stays below it."""
    sizes = curves["n"]
    shape = sizes**slope * (1 + np.log(sizes) if has_log_factor else 1)
    constant = (curves["risk"] / shape).groupby(curves["variant"]).max().min()
    bound = constant * shape.groupby(sizes).first()
    axes.plot(bound, ":", color="black", label="upper bound, with the least constant")
