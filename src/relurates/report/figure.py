"""Each learner's mean curve, beside the yardsticks', with its forecast and the targets."""

from collections.abc import Iterable, Sequence

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.typing import ColorType

from relurates.curves.measured import CONSTANT, MeasuredCurves
from relurates.plots.loglog import as_power_of_ten, draw_zeros, explain, finish
from relurates.plots.style import Drawing, mark_incomplete, panels, shared_legend


def learning_curves(problems: Sequence[MeasuredCurves], titles: Sequence[str]) -> Drawing:
    """A panel for each. Yardsticks are dashed."""
    cells = pd.concat(curves.cells for curves in problems)
    figure, grid = panels(len(problems))
    names = [name for name in cells.sort_values("yardstick", kind="stable")["variant"].unique() if name != CONSTANT]
    palette = sns.color_palette("colorblind" if len(names) <= 10 else "husl", len(names))
    colours: dict[str, ColorType] = dict(zip(names, palette, strict=True)) | {CONSTANT: "grey"}
    for axes, curves, title in zip(grid, problems, titles, strict=True):
        for variant, curve in curves.table.groupby("variant", sort=False):
            draw_mean(axes, curve, colours[variant], "network" if variant == "default" else variant)
        draw_lower_bound(axes, curves.table)
        draw_forecasts(axes, curves.forecasts, colours)
        size = "training size $n$" if curves.unit == "rows" else f"{curves.unit} in training, $n$"
        finish(axes, size, curves.scale.risk_name, title)
        draw_targets(axes, curves.sample_sizes["target_risk"].unique())
    mark_incomplete(shared_legend(figure), cells)
    return figure


def draw_lower_bound(axes: Axes, table: pd.DataFrame) -> None:
    if "lower_bound" in table and len(known := table[table["lower_bound"] > 0]):
        bound = known.groupby("n")["lower_bound"].first()
        axes.plot(bound, color="black", linewidth=1.6, label="lower bound", zorder=1.5)


def draw_targets(axes: Axes, targets: Iterable[float]) -> None:
    """Those within the panel. Each is labelled with its value, unless that would cover the label above."""
    low, high = axes.get_ylim()
    labelled = float("inf")
    for target in sorted((target for target in targets if low < target < high), reverse=True):
        axes.axhline(target, color="firebrick", linewidth=0.5, label="target")
        if labelled / target > (high / low) ** 0.06:
            at_left = axes.get_yaxis_transform()
            text = f"{target:g}" if low >= 1e-3 else as_power_of_ten(target)
            axes.text(0.01, target, text, color="firebrick", size="small", va="bottom", transform=at_left)
            labelled = target


def draw_forecasts(axes: Axes, forecasts: pd.DataFrame, colours: dict[str, ColorType]) -> None:
    """Every learner's forecast, and the fan of the one that is expected to end lowest."""
    forecasts = forecasts[forecasts["risk"] > 0]
    if forecasts.empty:
        return
    for variant, own in forecasts.groupby("variant", sort=False):
        axes.plot(own["n"], own["risk"], ":", color=colours[variant])
    farthest = forecasts.drop_duplicates("variant", keep="last")
    leader = farthest.loc[farthest["risk"].idxmin(), "variant"]
    fan = forecasts[forecasts["variant"] == leader]
    for low, high in (("risk_low", "risk_high"), ("lower_quartile", "upper_quartile")):
        lowest = fan[low].clip(lower=fan["risk"] / 100)
        axes.fill_between(fan["n"], lowest, fan[high], color=colours[leader], alpha=0.15, linewidth=0)
    explain(axes, "forecast", ":")
    explain(axes, "50% and 95% of the best", "-", linewidth=5, alpha=0.2)


def draw_mean(axes: Axes, curve: pd.DataFrame, colour: ColorType, label: str) -> None:
    seen = curve[curve["risk"] > 0]
    style = "--" if curve["yardstick"].iloc[0] else "-"
    axes.plot(seen["n"], seen["risk"], style, color=colour, marker="o", markersize=3, label=label)
    low = seen["risk_low"].clip(lower=seen["risk"] / 3)  # a log axis has no room for an interval that reaches zero
    axes.fill_between(seen["n"], low, seen["risk_high"], color=colour, alpha=0.12, linewidth=0)
    draw_zeros(axes, curve.loc[curve["risk"] == 0, "n"], colour)
