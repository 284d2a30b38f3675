"""Measured curves as a user holds them: they print their answer, draw their figure and write their report."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from relurates.base.errors import Arguments, InputError, faults_under, worded
from relurates.base.files import write_text
from relurates.base.settings import Axis, Count, Positive, Section
from relurates.base.validation import validated
from relurates.curves.given import read_curve
from relurates.curves.measured import MeasuredCurves
from relurates.report.page import Picture, render
from relurates.report.sections import own_data_section
from relurates.report.sentences import answer
from relurates.report.texts import caption_file

if TYPE_CHECKING:
    from relurates.plots.style import Drawing

FIGURE = "learning_curves"


class Asked(Section):
    """What is asked of a curve that was measured elsewhere."""

    target: Axis[float] | None = None
    measure: str | None = None
    test_size: Count | None = None
    budget: Count | None = None
    label_cost: Positive | None = None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Curves(MeasuredCurves):
    """The learning curves of several learners on one table, as `learning_curve` or `Curves.from_frame` gives them.

    A notebook shows the answer and the figure, and `print` the answer. `table` has each learner's mean at each size,
    `comparisons` their paired differences, `rates` their slopes, and `cells` each single fit.
    """

    # How they were made, for the end of the report.
    settings: dict[str, Any] = field(default_factory=dict)
    environments: pd.DataFrame = field(default_factory=pd.DataFrame)

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: float | Sequence[float] | None = None,
        measure: str | None = None,
        test_size: int | None = None,
        budget: int | None = None,
        label_cost: float | None = None,
    ) -> Self:
        """Curves that were measured elsewhere, such as with PyTorch or scikit-learn.

        Args:
            frame: A row for each fit. It needs `n` and a column named for its measure, such as `error`, `accuracy`,
                `auc` or `loss`. It may have `learner`, `seed`, and the score in training, such as `train_error`.
            target: One or more values of the measure that you would like to reach.
            measure: Which of several measures to use, or what a column called `score` holds.
            test_size: The rows of the test set that all fits share. Its sampling error then widens the intervals.
            budget: A training size that you could afford.
            label_cost: What one more row costs.

        Returns:
            The curves, with the same answer, figure and report as those of `learning_curve`.
        """
        with worded(Arguments(["target", "measure", "test_size", "budget", "label_cost"])):
            asked = {"target": target, "test_size": test_size, "budget": budget, "label_cost": label_cost}
            return cls.of_frame(frame, "your curve", asked | {"measure": measure})

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, name: str, keys: dict[str, Any]) -> Self:
        """`keys` are those of `Asked`. The caller words the errors."""
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"the curve should be a pandas frame, and is a {type(frame).__name__}.")
        asked = validated(Asked, keys)
        given = read_curve(frame, asked.measure, asked.test_size)
        with faults_under("target"):
            target_risks = [float(f"{given.scale.target_risk(score):.15g}") for score in asked.target or ()]
        return cls(
            cells=given.cells,
            scale=given.scale,
            problem=name,
            test_fraction=1 if asked.test_size else 0,
            target_risks=target_risks or None,
            budget=asked.budget,
            label_cost=asked.label_cost,
            cautions=given.cautions,
            settings=asked.model_dump(exclude_none=True),
        )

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
