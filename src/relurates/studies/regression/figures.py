"""The regression study's figures: a panel for each d and target class, and a colour for each estimator."""

from collections.abc import Callable, Iterator

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType

from relurates.plots.loglog import draw_curve, explain, finish
from relurates.plots.names import target_title
from relurates.plots.style import mark_incomplete, panels, shared_legend
from relurates.studies.regression.study import CURVE

Draw = Callable[[Axes, pd.DataFrame, ColorType, str], None]


def draw(cells: pd.DataFrame, rates: pd.DataFrame, bias_variance: pd.DataFrame) -> Iterator[tuple[str, Figure]]:
    cells = cells.merge(rates[[*CURVE, "theory"]])
    points = cells.drop_duplicates([*CURVE, "n"])
    if (has_one_function := points["target"] != "bumps").any():
        points = points[has_one_function]
    parts = points.merge(bias_variance.astype(cells[[*CURVE, "n"]].dtypes), "left")
    styles = {"the theorem's slope": "--"}
    yield "risk_vs_n", mark_incomplete(by_target(cells, draw_risk, "excess risk", styles), cells)
    styles = {"squared bias": "o-", "variance": "s:"}
    yield "bias_variance", mark_incomplete(by_target(parts, draw_parts, "part of the risk", styles), cells)
    if (constrained := cells[cells["model"] == "norm_constrained"]).size:
        styles = {"size of the gap": "o-", "Lemma 4.6's bound": "--"}
        figure = by_target(constrained, draw_gap, "generalisation gap", styles)
        yield "generalisation_gap", mark_incomplete(figure, cells)


def draw_risk(axes: Axes, curve: pd.DataFrame, colour: ColorType, name: str) -> None:
    theory = None if name == "kernel ridge" else curve["theory"].iloc[0]
    means = curve.astype({"risk": float, "lower_bound": float}).groupby("n")[["risk", "lower_bound"]].mean()
    if means["lower_bound"].notna().any():
        axes.plot(means["lower_bound"], color="black", linewidth=1.2, label="floor for any estimator")
        curve = means.reset_index()  # the floor is under the mean, and says nothing of the median
    draw_curve(axes, curve, "n", "risk", colour, name, theory)


def draw_parts(axes: Axes, curve: pd.DataFrame, colour: ColorType, name: str) -> None:
    """A part whose estimate is not positive is too small to show."""
    positive = curve[["squared_bias", "variance"]].astype(float).where(lambda parts: parts > 0)
    axes.plot(curve["n"], positive["squared_bias"], "o-", color=colour, markersize=3, label=name)
    axes.plot(curve["n"], positive["variance"], "s:", color=colour, markersize=2.5)


def draw_gap(axes: Axes, curve: pd.DataFrame, colour: ColorType, name: str) -> None:
    gap = curve["generalisation_gap"].abs().where(lambda gap: gap > 0)
    draw_curve(axes, curve.assign(gap=gap), "n", "gap", colour, name)
    axes.plot(curve["n"], curve["rademacher_bound"], "--", color=colour, linewidth=0.8)


def let_show_through(axes: Axes, name: str) -> None:
    """A deeper fit starts from the one of depth 1 and stays near it, so a solid line would hide that one."""
    for line in axes.lines:
        if line.get_label() == name:
            line.set(linestyle=(0, (2, 2)), marker="x", markeredgewidth=0.8)


def estimator_name(model: str, layers: float, power: int) -> str:
    name = {"norm_constrained": "norm-constrained", "cnn": "CNN", "kernel_ridge": "kernel ridge"}.get(model, model)
    return name + (f", $L = {layers:g}$" if layers > 1 else "") + (f", $k = {power}$" if power > 1 else "")


def by_target(cells: pd.DataFrame, draw_one: Draw, label: str, styles: dict[str, str]) -> Figure:
    cells = cells.assign(name=[estimator_name(*values) for values in cells[["model", "layers", "k"]].to_numpy()])
    names = sorted(set(cells["name"]) - {"kernel ridge"}, key=str.lower, reverse=True)
    colours: dict[str, ColorType] = dict(zip(names, sns.color_palette("colorblind", len(names)), strict=True))
    colours["kernel ridge"] = "grey"
    cells["target_power"] = cells["k"].where(cells["target"] == "variation", 1)  # each k has its own such target
    groups = cells.groupby(["target", "alpha", "target_power", "dim"], dropna=False)
    columns = 3 if cells["dim"].nunique() % 2 else 2  # so that a column mostly has one d
    figure, grid = panels(groups.ngroups, columns, height=2)
    for axes, ((target, alpha, power, dim), panel) in zip(grid, groups, strict=True):
        for name, curve in panel.groupby("name"):
            draw_one(axes, curve, colours[name], name)
            if (curve["layers"] > 1).any():
                let_show_through(axes, name)
        finish(axes, "training size $n$", label, target_title(dim, target, alpha, power))
    for name, style in styles.items():
        explain(grid[-1], name, style, markersize=3)
    return shared_legend(figure)
