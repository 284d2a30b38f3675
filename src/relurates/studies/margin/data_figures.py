"""Figures 1 to 6 of the margin paper: the data before and after the filter, for the first seed."""

from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relurates.base.seeding import generator
from relurates.plots.names import gamma_name
from relurates.plots.style import panels, shared_legend
from relurates.problems.classification import NATURAL
from relurates.problems.kinds.mnist import SIDE
from relurates.problems.population import FilteredPopulation
from relurates.problems.proxy import Rescaling
from relurates.sweep.source import Source

SHOWN = 3000  # points in a panel
RESCALED = r"$t(\Phi_0(x))$"


def draw(sources: Iterable[Source]) -> Iterator[tuple[str, Figure]]:
    drawings = {
        "fig1_points": points,
        "fig2_smote": smote_examples,
        "fig3_phi0": initial_outputs,
        "fig4_rescaled": rescaled_outputs,
        "fig5_filter": filtered_points,
        "fig6_filter": filtered_outputs,
    }
    for source in sources:
        for name in source.problem.data_figures:
            yield f"{name}_{source.name}", drawings[name](source)


def population(source: Source, gamma: float = NATURAL) -> FilteredPopulation:
    return source.problem.population(source.folder(0), 0, gamma)


def some(rows: np.ndarray, count: int = SHOWN) -> np.ndarray:
    return generator("figure").choice(rows, min(count, len(rows)), replace=False)


def some_gammas(source: Source) -> list[float]:
    """At most three, from the smallest to the largest."""
    gammas = source.problem.gammas
    return sorted({gammas[0], gammas[len(gammas) // 2], gammas[-1]})


def scatter(axes: Axes, source: Source, coordinates: np.ndarray, label: np.ndarray, size: float = 2) -> None:
    classes = source.problem.class_names()
    for value, colour in enumerate(sns.color_palette("colorblind", 2)):
        style: dict[str, Any] = {"s": size, "color": colour, "linewidths": 0, "rasterized": True}
        axes.scatter(*coordinates[label == value].T, label=f"class {classes[value]}", **style)


def draw_section(axes: Axes, source: Source, gamma: float) -> None:
    x, label = population(source, gamma).examples(SHOWN, generator("figure"))
    (across, first), (up, second) = source.problem.section(x).items()
    scatter(axes, source, np.column_stack([first, second]), label)
    axes.set(xlabel=across, ylabel=up, title=f"{source.name}, {gamma_name(gamma)}")


def points(source: Source) -> Figure:
    """Figure 1."""
    figure, [axes] = panels(1, height=3.4)
    if source.dim == 3:
        axes.remove()
        space = figure.add_subplot(projection="3d", elev=20, azim=-65)
        scatter(space, source, *population(source).examples(3 * SHOWN, generator("figure")))
        space.set(xlabel="$x_1$", ylabel="$x_2$", zlabel="$x_3$", title=f"{source.name}, {gamma_name(NATURAL)}")
        space.set_box_aspect(None, zoom=0.88)
    else:
        draw_section(axes, source, NATURAL)
    return shared_legend(figure, markerscale=3)


def filtered_points(source: Source) -> Figure:
    """Figure 5."""
    gammas = some_gammas(source)
    figure, grid = panels(len(gammas))
    for axes, gamma in zip(grid, gammas, strict=True):
        draw_section(axes, source, gamma)
    return shared_legend(figure, markerscale=3)


def smote_examples(source: Source, count: int = 10) -> Figure:
    """Figure 2. A pixel that is no multiple of 1/255 gives a synthetic image away."""
    drawn = population(source)
    x, label = drawn.points(some(drawn.train, 600), generator("figure"))
    synthetic = np.abs(255 * x - np.round(255 * x)).max(axis=1) > 1e-3
    kinds = [(name, rows) for name, rows in (("original", ~synthetic), ("made by SMOTE", synthetic)) if rows.any()]
    figure, grid = panels(len(kinds), columns=1, height=1.0)
    for axes, (name, rows) in zip(grid, kinds, strict=True):
        images = np.concatenate([x[rows & (label == value)][: count // 2] for value in (0, 1)])
        axes.imshow(np.hstack(list(images.reshape(-1, SIDE, SIDE))), cmap="gray_r", vmin=0, vmax=1)
        axes.set_title(f"{source.name}, {name}")
        axes.set_axis_off()
    return figure


def rescaled(drawn: FilteredPopulation, rows: np.ndarray) -> np.ndarray:
    return 0.5 + np.where(drawn.pool.label[rows], 1, -1) * drawn.distance(rows)


def outputs_figure(source: Source, values: np.ndarray, label: np.ndarray, name: str) -> tuple[Figure, list[Axes]]:
    """Each training point's value, and their histogram."""
    figure, (left, right) = panels(2)
    order = some(np.arange(len(values)), len(values))
    scatter(left, source, np.column_stack([np.arange(len(values)), values[order]]), label[order], size=1.2)
    left.set(xlabel="training point", ylabel=name, title=source.name, ylim=(-0.02, 1.02))
    for value, colour in enumerate(sns.color_palette("colorblind", 2)):
        sns.histplot(y=values[label == value], bins=np.linspace(0, 1, 51), color=colour, linewidth=0, ax=right)
    right.set(xlabel="points", ylabel=name, xscale="symlog", ylim=(-0.02, 1.02))
    return figure, [left, right]


def initial_outputs(source: Source) -> Figure:
    """Figure 3."""
    drawn = population(source)
    with np.load(source.stage_file("proxy", 0)) as proxy:
        # A Φ0 that has not learnt the classes has no rescaling, and is shown as it is.
        fitted = [float(proxy[field.name]) for field in fields(Rescaling)] if "band" in proxy else [0, -1, 1, 1]
        rescaling = Rescaling(*fitted)
        outputs = rescaling.output(proxy["logit"][drawn.train])
    figure, grid = outputs_figure(source, outputs, drawn.pool.label[drawn.train], r"$\Phi_0(x)$")
    for axes in grid:
        band = (float(rescaling.output(sign * rescaling.band)) for sign in (-1, 1))
        axes.axhspan(*band, color="grey", alpha=0.3, linewidth=0.5, label=r"boundary band $[\ell, u]$")
    return shared_legend(figure, markerscale=4)


def rescaled_outputs(source: Source) -> Figure:
    """Figure 4."""
    drawn = population(source)
    kept = drawn.train[drawn.distance(drawn.train) > 0]
    figure, grid = outputs_figure(source, rescaled(drawn, kept), drawn.pool.label[kept], RESCALED)
    for axes in grid:
        axes.axhline(0.5, color="black", linestyle="--", linewidth=0.8, label="boundary")
    return shared_legend(figure, markerscale=4)


def filtered_outputs(source: Source) -> Figure:
    """Figure 6: the survivors as drawn, and below in ascending order."""
    gammas = some_gammas(source)
    figure, grid = panels(2 * len(gammas), columns=len(gammas), height=1.9)
    for index, gamma in enumerate(gammas):
        drawn = population(source, gamma)
        rows = some(drawn.train, 10 * SHOWN)
        values = rescaled(drawn, rows)
        label = drawn.pool.label[rows]
        for axes, order in ((grid[index], np.arange(len(rows))), (grid[index + len(gammas)], values.argsort())):
            scatter(axes, source, np.column_stack([np.arange(len(rows)), values[order]]), label[order])
            axes.axhline(0.5, color="black", linestyle="--", linewidth=0.8, label="boundary")
            axes.set(xlabel="training point, sorted", ylabel=RESCALED, ylim=(-0.02, 1.02))
        share = len(drawn.train) / drawn.first_test
        grid[index].set(xlabel="training point", title=f"{source.name}, {gamma_name(gamma)}: {share:.0%} survive")
    return shared_legend(figure, markerscale=3)
