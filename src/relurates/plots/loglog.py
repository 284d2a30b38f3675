"""The log-log plot of an error against a size, which every study draws."""

from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator
from matplotlib.typing import ColorType


def draw_curve(
    axes: Axes,
    cells: pd.DataFrame,
    size: str,
    error: str,
    colour: ColorType,
    label: str | None = None,
    theory: float | None = None,
    marker: str = "o",
) -> None:
    """Draw the median over seeds, and the slope `theory` as a dashed line through its first point.

    An error of zero stands at its upper limit, the column `<error>_limit`, as a triangle. The line leaves
    out a size whose median is zero.
    """
    cells = cells.dropna(subset=error)
    if cells.empty:
        return
    zero = cells[error] == 0
    median = cells[error].groupby(cells[size]).median().loc[lambda median: median > 0]
    line = {"color": colour, "marker": marker, "markersize": 3.5, "markeredgewidth": 0}
    if len(median):
        sns.lineplot(x=median.index, y=median.to_numpy(), estimator=None, label=label, legend=False, ax=axes, **line)
    if zero.any():
        axes.plot(
            cells[size][zero], cells[f"{error}_limit"][zero], "v", color=colour, markerfacecolor="none", markersize=4
        )
    if len(median) and theory is not None and np.isfinite(theory):
        draw_slope(axes, (median.index[0], cells[size].max()), median.iloc[0], theory, colour)


def draw_spread(axes: Axes, cells: pd.DataFrame, size: str, error: str, colour: ColorType) -> None:
    """Draw the mean over seeds as a thin line in a band of ± one standard deviation.

    A band that reaches zero has no lower edge on a log axis, so it ends at the smallest error seen.
    """
    errors = cells[error].groupby(cells[size])
    mean, deviation = errors.mean().where(lambda mean: mean > 0), errors.std()
    if deviation.notna().any():
        smallest = cells[error].where(cells[error] > 0).groupby(cells[size]).min()
        lower = (mean - deviation).where(mean > deviation, np.minimum(smallest, mean))
        axes.fill_between(mean.index, lower, mean + deviation, color=colour, alpha=0.13, linewidth=0)
        axes.plot(mean.index, mean, color=colour, linewidth=0.5)


def draw_slope(
    axes: Axes, span: tuple[float, float], start: float, slope: float, colour: ColorType, style: str = "--"
) -> None:
    """Draw the power law of this `slope` across `span`, from the height `start`."""
    axes.plot(span, [start, start * (span[1] / span[0]) ** slope], style, color=colour, linewidth=0.8)


def explain(axes: Axes, label: str, style: str, **line: Any) -> None:
    """Add a black legend entry for a style of line that curves of all colours use."""
    line.setdefault("linewidth", 0.8)
    axes.plot([], [], style, color="black", label=label, **line)


def finish(axes: Axes, xlabel: str, ylabel: str, title: str) -> None:
    """Set log axes and label them; say so if there was nothing to draw."""
    heights = np.concatenate([[], *(np.asarray(line.get_ydata(), float) for line in axes.lines)])
    if not (heights := heights[heights > 0]).size:
        axes.text(0.5, 0.5, "no results", ha="center", transform=axes.transAxes)
        axes.set(xlim=(1, 10), ylim=(0.1, 1))
    axes.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel, title=title)
    if heights.size:  # one seed's tiny error must not let its band squeeze the curves
        axes.set_ylim(bottom=max(axes.get_ylim()[0], heights.min() / 4))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_formatter(NullFormatter())
        low, high = sorted(axis.get_view_interval())
        powers_of_ten = np.floor(np.log10(high)) - np.ceil(np.log10(low)) + 1
        if high / low < 4:  # nearly linear, and perhaps without any round number of a log scale
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter("{x:g}")
        elif high / low < 30 or powers_of_ten < 2:  # too short a range to be read from those alone
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
    axes.grid(linewidth=0.4, alpha=0.5)
