"""The log-log plot of an error against a size, which every study draws."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter, NullLocator
from matplotlib.typing import ColorType

GUIDE = "guide"


def draw_curve(
    axes: Axes,
    cells: pd.DataFrame,
    size: str,
    error: str,
    colour: ColorType,
    label: str | None = None,
    theory: float | None = None,
    along: str | None = None,
) -> None:
    """Draw the median over seeds, and the slope `theory` as a dashed line through its first point.

    The points are joined in the order of `size`, unless that is itself measured `along` another column.
    """
    medians = cells.dropna(subset=error).groupby(cells[along or size].rename("step"))[[size, error]].median()
    draw_zeros(axes, medians.loc[medians[error] == 0, size], colour)
    medians = medians[medians[error] > 0]
    if medians.empty:
        return
    axes.plot(medians[size], medians[error], "o-", color=colour, markersize=3.5, markeredgewidth=0, label=label)
    if theory is not None and np.isfinite(theory):
        first = medians.iloc[0]
        draw_slope(axes, (first[size], medians[size].max()), first[error], theory, colour)


def draw_zeros(axes: Axes, sizes: Collection[float], colour: ColorType, label: str = "no error") -> None:
    """An error of zero has no place on a log axis, and stands as a triangle on the panel's lower edge.

    Those of several curves at one size are stacked, so that none hides another.
    """
    if len(sizes):
        earlier = [size for line in axes.lines if line.get_marker() == "v" for size in np.asarray(line.get_xdata())]
        heights = [0.02 + 0.035 * earlier.count(size) for size in sizes]
        style: dict[str, Any] = {"color": colour, "markerfacecolor": "none", "markersize": 4, "markeredgewidth": 0.7}
        axes.plot(list(sizes), heights, "v", transform=axes.get_xaxis_transform(), gid=GUIDE, **style)
        explain(axes, label, "v", markerfacecolor="none", markersize=4)


def draw_slope(axes: Axes, span: tuple[float, float], start: float, slope: float, colour: ColorType) -> None:
    """Draw the power law of this `slope` across `span`, from the height `start`. It leaves the limits to the data."""
    end = start * (span[1] / span[0]) ** slope
    axes.add_artist(Line2D(span, [start, end], linestyle="--", color=colour, linewidth=0.8, gid=GUIDE))


def explain(axes: Axes, label: str, style: str, **line: Any) -> None:
    """Add a black legend entry for a style of line that curves of all colours use."""
    line.setdefault("linewidth", 0.8)
    axes.plot([], [], style, color="black", label=label, **line)


def finish(axes: Axes, xlabel: str, ylabel: str, title: str) -> None:
    """Set log axes and label them; say so if there was nothing to draw."""
    data = [line for line in axes.lines if line.get_gid() != GUIDE]
    heights = np.concatenate([[], *(np.asarray(line.get_ydata(), float) for line in data)])
    if not (heights := heights[heights > 0]).size:
        has_zeros = any(line.get_marker() == "v" for line in axes.lines)
        axes.text(0.5, 0.5, "no errors" if has_zeros else "no results", ha="center", transform=axes.transAxes)
        axes.set_ylim(0.1, 1)
        if not has_zeros:
            axes.set_xlim(1, 10)
    axes.set(xscale="log", yscale="log", xlabel=xlabel, ylabel=ylabel, title=title)
    if heights.size:  # one seed's tiny error must not let its band squeeze the curves
        axes.set_ylim(bottom=max(axes.get_ylim()[0], heights.min() / 4))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_minor_formatter(NullFormatter())
        low, high = sorted(axis.get_view_interval())
        powers_of_ten = np.floor(np.log10(high)) - np.ceil(np.log10(low)) + 1
        plain = "{x:g}" if low >= 1e-3 and high <= 1e5 else as_power_of_ten
        if high / low < 4:  # nearly linear, and perhaps without any round number of a log scale
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(plain)
        elif high / low < (100 if axis is axes.yaxis else 30) or powers_of_ten < 2:  # too few of those
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(plain)
        elif high / low > 300:  # minor ticks would crowd the axis, and take most of the time of drawing
            axis.set_minor_locator(NullLocator())
    axes.grid(linewidth=0.4, alpha=0.5)


def as_power_of_ten(value: float, _position: float = 0) -> str:
    mantissa, exponent = f"{value:.2e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}{{\times}}"
    return f"${factor}10^{{{int(exponent)}}}$"
