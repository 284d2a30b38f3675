"""Measured curves as a user holds them: they print their answer, draw their figure and write their report."""

import html
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from relurates.base.files import write_text
from relurates.curves.measured import MeasuredCurves
from relurates.report.page import Picture, render
from relurates.report.sections import own_data_section
from relurates.report.sentences import answer
from relurates.report.texts import caption_file

if TYPE_CHECKING:
    from relurates.plots.style import Drawing

FIGURE = "learning_curves"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Curves(MeasuredCurves):
    """The learning curves of several learners on one table, as `learning_curve` gives them.

    A notebook shows the answer and the figure, and `print` the answer. `table` has each learner's mean at each size,
    `comparisons` their paired differences, `rates` their slopes, and `cells` each single fit.
    """

    # How they were made, for the end of the report.
    settings: dict[str, Any] = field(default_factory=dict)
    environments: pd.DataFrame = field(default_factory=pd.DataFrame)

    def __repr__(self) -> str:
        return "\n".join(answer([self])).strip()

    def _repr_html_(self) -> str:
        picture = f'<img src="data:image/png;base64,{self.picture().data}" alt="{FIGURE}" width="720">'
        return f"<pre>{html.escape(repr(self))}</pre>\n{picture}"

    def plot(self) -> Drawing:
        """The curves with their forecasts, as a Matplotlib figure. Your own Matplotlib settings stay as they are."""
        from relurates.plots.style import own_style
        from relurates.report.figure import learning_curves

        with own_style():
            return learning_curves([self], [self.name])

    def report(self, path: str | Path) -> Path:
        """Write the page that `relurates curve` writes, and return its path."""
        section = replace(own_data_section([self]), pictures=[self.picture()], environments=self.environments)
        path = Path(path).expanduser()
        write_text(render([section], self.settings), path)
        return path

    def picture(self) -> Picture:
        return Picture(FIGURE, caption_file(FIGURE).read_text("utf-8"), self.plot().png(dpi=250))
