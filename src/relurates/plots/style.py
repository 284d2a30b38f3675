"""One look for every figure, sized for a two-column page."""

import math
from collections.abc import Iterable
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from relurates.curves.status import incompleteness

PAGE_WIDTH = 7.2  # inches


def panels(count: int, columns: int = 3, height: float = 2.4) -> tuple[Figure, list[Axes]]:
    """Return a page-wide figure of `count` panels in rows of at most `columns`, each `height` inches tall."""
    # Type 42 embeds the fonts as TrueType, which publishers ask for.
    sns.set_theme("paper", "ticks", "colorblind", font_scale=0.85, rc={"pdf.fonttype": 42})
    columns = min(columns, count)
    rows = -(-count // columns)
    width = PAGE_WIDTH if columns > 1 else 0.6 * PAGE_WIDTH
    figure = Figure(figsize=(width, rows * height + 0.4), layout="constrained")
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    sns.despine(figure)
    return figure, axes


def shades(levels: Iterable[float]) -> dict[float, tuple[float, float, float]]:
    """Colours for the levels of an ordered parameter, which keep their order in greyscale."""
    ordered = sorted(set(levels))
    viridis = sns.color_palette("viridis", as_cmap=True)
    return {level: viridis(0.8 * rank / max(1, len(ordered) - 1))[:3] for rank, level in enumerate(ordered)}


def gamma_name(gamma: float) -> str:
    return rf"$\gamma = {gamma:g}$" if gamma else "unfiltered"


def target_name(smoothness: float) -> str:
    return "variation norm 1" if math.isnan(smoothness) else rf"Hölder $\alpha = {smoothness:g}$"


def shared_legend(figure: Figure, columns: int = 6, markerscale: float = 1) -> Figure:
    """Put each label of the figure's panels once, below them, in rows of about equal length."""
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        rows = math.ceil(len(entries) / (columns * figure.get_figwidth() / PAGE_WIDTH))
        layout: dict[str, Any] = {
            "loc": "outside lower center",
            "ncols": math.ceil(len(entries) / rows),
            "frameon": False,
        }
        figure.legend(list(entries.values()), list(entries), markerscale=markerscale, **layout)
    return figure


def mark_incomplete(figure: Figure, cells: pd.DataFrame) -> Figure:
    if note := incompleteness(cells):
        figure.suptitle(note, color="firebrick")
    return figure
