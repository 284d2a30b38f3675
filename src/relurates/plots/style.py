"""One look for every figure."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import seaborn as sns
from matplotlib import rc_context, rcParams
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure

from relurates.curves.status import incompleteness
from relurates.plots.settings import Figures

PAPER_FONT_SIZE = 9.6  # of seaborn's context for papers
# Lengths here are in inches at this size of font, and grow with the font.
USUAL_FONT_SIZE = Figures().font_size
LEAST_PANEL_WIDTH = 1.6
COLUMN_WIDTH = 3.4


def set_style(figures: Figures) -> None:
    """Set Matplotlib up for all figures that follow."""
    # Type 42 embeds the fonts as TrueType, which publishers ask for.
    own = {"pdf.fonttype": 42, "figure.figsize": (figures.width, figures.width), "axes.linewidth": 0.6}
    for axis in ("xtick", "ytick"):
        own |= {
            f"{axis}.major.size": 3,
            f"{axis}.major.width": 0.6,
            f"{axis}.minor.size": 1.5,
            f"{axis}.minor.width": 0.4,
        }
    scale = figures.font_size / PAPER_FONT_SIZE
    sns.set_theme("paper", "ticks", "colorblind", font_scale=scale, color_codes=False, rc=own)


@contextmanager
def own_style() -> Iterator[None]:
    """The usual style for the figures of this block alone, since a notebook has its own."""
    with rc_context():
        set_style(Figures())
        yield


class Drawing(Figure):
    """A figure that a notebook shows without pyplot."""

    def png(self, dpi: int) -> bytes:
        stream = io.BytesIO()
        with own_style():
            self.savefig(stream, format="png", dpi=dpi)
        return stream.getvalue()

    def _repr_png_(self) -> bytes:
        return self.png(dpi=100)


def font_scale() -> float:
    return rcParams["font.size"] / USUAL_FONT_SIZE


def panels(count: int, columns: int = 3, height: float = 2.4, share: float = 1) -> tuple[Drawing, list[Axes]]:
    """Return a figure of `count` panels in rows of at most `columns`, each `height` inches tall.

    It takes this `share` of the usual width, but stays as wide as a column of a page.
    """
    whole = rcParams["figure.figsize"][0]
    width = max(share * whole, min(whole, COLUMN_WIDTH * font_scale()))
    columns = max(1, min(columns, count, int(width / (LEAST_PANEL_WIDTH * font_scale()))))
    rows = -(-count // columns)
    columns = -(-count // rows)  # four panels make a square
    if count == 1:  # a lone panel may be as tall as suits the width
        height = max(height, 0.5 * whole / font_scale())
    figure = Drawing(figsize=(width, (rows * height + 0.4) * font_scale()), layout="constrained")
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    sns.despine(figure)
    return figure, axes


def shades(levels: Iterable[float]) -> dict[float, tuple[float, float, float]]:
    """Colours for the levels of an ordered parameter, which keep their order in greyscale."""
    ordered = sorted(set(levels))
    viridis = sns.color_palette("viridis", as_cmap=True)
    return {level: viridis(0.8 * rank / max(1, len(ordered) - 1))[:3] for rank, level in enumerate(ordered)}


def gamma_bar(figure: Figure, grid: list[Axes], colours: dict[float, tuple[float, float, float]]) -> None:
    """A colour bar beside the panels, with a block for each γ."""
    blocks = ScalarMappable(Normalize(-0.5, len(colours) - 0.5), ListedColormap(list(colours.values())))
    height = min(1, (1 + 0.2 * len(colours)) * font_scale() / figure.get_figheight())
    bar = figure.colorbar(blocks, ax=grid, shrink=height, aspect=12 + len(colours), pad=0.01)
    bar.set_ticks(range(len(colours)), labels=[f"{gamma:g}" if gamma else "none" for gamma in colours])
    bar.ax.set_title(r"$\gamma$")


def shared_legend(figure: Figure, markerscale: float = 1) -> Figure:
    """Put each label of the figure's panels once, below them, in rows of about equal length."""
    entries = {
        label: handle for axes in figure.axes for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if entries:
        longest = max(len(re.sub(r"\\[a-z]+|[${}^]", "", label)) for label in entries)
        entry_width = (0.6 + 0.055 * longest) * font_scale()
        rows = math.ceil(len(entries) / max(1, figure.get_figwidth() // entry_width))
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
