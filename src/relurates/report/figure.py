"""Each learner's mean curve, beside the yardsticks', with its forecast and the targets."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter
from matplotlib.typing import ColorType

from relurates.curves.decision import Decision
from relurates.curves.measured import CONSTANT, MeasuredCurves
from relurates.curves.outlook import HORIZON
from relurates.curves.prospects import quantiles_at
from relurates.curves.wording import learner_name
from relurates.plots.loglog import GUIDE, draw_zeros, explain, finish
from relurates.plots.style import Drawing, mark_incomplete, panels, shared_legend

# The axis goes down to the training risk only as far as this share of the lowest test risk.
LOWEST_TRAINING = 0.25
# A lone panel takes this share of the width, so that its text can be read on a phone.
LONE_WIDTH = 0.62

Colours = dict[str, ColorType]


def learning_curves(problems: Sequence[MeasuredCurves], titles: Sequence[str]) -> Drawing:
    """A panel for each. Baselines are dashed."""
    cells = pd.concat(curves.cells for curves in problems)
    figure, grid = panels(len(problems), share=LONE_WIDTH if len(problems) == 1 else 1)
    names = [name for name in cells.sort_values("yardstick", kind="stable")["variant"].unique() if name != CONSTANT]
    palette = sns.color_palette("colorblind" if len(names) <= 10 else "husl", len(names))
    colours: Colours = dict(zip(names, palette, strict=True)) | {CONSTANT: "grey"}
    for axes, curves, title in zip(grid, problems, titles, strict=True):
        for variant, curve in curves.table.groupby("variant", sort=False):
            draw_mean(axes, curve, colours[variant], learner_name(variant))
        draw_lower_bound(axes, curves.table)
        if curves.table["risk"].notna().any():
            draw_forecasts(axes, Decision(curves), colours)
        draw_targets(axes, curves)
        draw_training(axes, curves, colours)
        size = "training size $n$" if curves.unit == "rows" else f"{curves.unit} in training, $n$"
        finish(axes, size, curves.scale.risk_name, title)
        if curves.scale.higher_is_better and not curves.scale.is_two_sided:
            show_scores(axes, curves)
    mark_incomplete(shared_legend(figure), cells)
    return figure


def show_scores(axes: Axes, curves: MeasuredCurves) -> None:
    """Better is then up, and the ticks are the scores that the text quotes."""
    axes.invert_yaxis()
    for line in axes.lines:
        if line.get_marker() == "v":  # a risk of zero is now at the top
            line.set(marker="^", ydata=1 - np.asarray(line.get_ydata()))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda risk, _: f"{curves.scale.score(risk):.10g}"))
    axes.set_ylabel(curves.scale.name)


def draw_lower_bound(axes: Axes, table: pd.DataFrame) -> None:
    if "lower_bound" in table and len(known := table[table["lower_bound"] > 0]):
        bound = known.groupby("n")["lower_bound"].first()
        axes.plot(bound, color="black", linewidth=1.6, label="lower bound", zorder=1.5)


def draw_targets(axes: Axes, curves: MeasuredCurves) -> None:
    """Their values stand in the legend, where they cover nothing."""
    targets = sorted(curves.target_risks or (), reverse=True)
    scores = ", ".join(f"{curves.scale.score(target):g}" for target in targets)
    for target in targets:
        axes.axhline(target, color="firebrick", linewidth=0.7, label=f"target: {scores}")


def draw_training(axes: Axes, curves: MeasuredCurves, colours: Colours) -> None:
    """One that is far below the test risks runs off the axis, so that it does not squeeze them."""
    if "train_risk" not in curves.cells or not (curves.table["risk"] > 0).any():
        return
    lowest = LOWEST_TRAINING * curves.table.loc[curves.table["risk"] > 0, "risk"].min()
    cells = curves.cells[curves.cells["variant"] != CONSTANT].dropna(subset="train_risk")
    for variant, own in cells.groupby("variant", sort=False):
        risks = own.groupby("n")["train_risk"].mean()
        line = Line2D(risks.index, risks.where(risks > 0), color=colours[variant], linewidth=0.6, gid=GUIDE)
        axes.add_artist(line)
        axes.plot(risks[risks > 0].clip(lower=lowest), linestyle="none")  # which the limits take in
        draw_zeros(axes, risks.index[risks == 0], colours[variant], "no error in training")
        explain(axes, "in training", "-", linewidth=0.6)


def draw_forecasts(axes: Axes, decision: Decision, colours: Colours) -> None:
    """Every learner's, up to ten times the user's data or their budget, and the fan of the best."""
    curves = decision.curves
    if curves.about:
        axes.axvline(
            decision.owned, color="grey", linewidth=0.6, label=f"your {decision.owned:,} {curves.unit}", gid=GUIDE
        )
    for variant, outlook in curves.outlooks.items():
        if not (outlook.has_forecast and decision.has_learnt):
            continue
        largest = outlook.sizes[-1]
        sizes = np.geomspace(largest, min(max(10 * decision.owned, curves.budget or 0), HORIZON * largest), 20)
        risk, *ends = quantiles_at(outlook, sizes, curves.scale.highest_risk).T
        axes.plot(sizes[risk > 0], risk[risk > 0], ":", color=colours[variant])
        explain(axes, "forecast", ":")
        if variant == decision.best:
            for low, high in (ends[:2], ends[2:]):
                axes.fill_between(
                    sizes, np.maximum(low, risk / 100), high, color=colours[variant], alpha=0.15, linewidth=0
                )
            explain(axes, "50% and 95% of the best", "-", linewidth=5, alpha=0.2)


def draw_mean(axes: Axes, curve: pd.DataFrame, colour: ColorType, label: str) -> None:
    seen = curve[curve["risk"] > 0]
    style = "--" if curve["yardstick"].iloc[0] else "-"
    axes.plot(seen["n"], seen["risk"], style, color=colour, marker="o", markersize=3, label=label)
    low = seen["risk_low"].clip(lower=seen["risk"] / 3)  # a log axis has no room for an interval that reaches zero
    axes.fill_between(seen["n"], low, seen["risk_high"], color=colour, alpha=0.12, linewidth=0)
    draw_zeros(axes, curve.loc[curve["risk"] == 0, "n"], colour)
