"""The contract of a study: its cells, the steps that make tables and figures of them, and its sentences."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

from relurates.base.settings import Section
from relurates.studies.step import Output, Step
from relurates.sweep.cell import Cell
from relurates.sweep.identity import hashed_keys
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places

if TYPE_CHECKING:
    import pandas as pd

    from relurates.report import page

Tables = Mapping[str, "pd.DataFrame"]  # by the stems of their files

SLOPES_AND_THEOREMS = (
    "A slope is that of a straight line on log-log axes, and is negative where the error falls. The theorems are upper "
    "bounds, up to log factors and for large sizes: a steeper slope agrees with them, and a shallower one may only "
    "mean that the sizes are small."
)


class Study(Section, ABC):
    """A section of the config that is measured. Each makes at least `cells.csv` and `rates.csv`."""

    name: ClassVar[str]
    question: ClassVar[str]
    # The rule that computes its cells, and the word for that in messages.
    cell_rule: ClassVar[str]
    activity: ClassVar[str]
    # Whether its cells follow resources.device. Those of other studies stay on CPUs.
    uses_gpu: ClassVar[bool] = False
    # About how much disk the result file of one cell takes.
    cell_bytes: ClassVar[int] = 4096
    # The columns that cells.csv always has.
    columns: ClassVar[list[str]]
    # Keys that decide no row of cells.csv.
    analysis_keys: ClassVar[set[str]] = set()

    @abstractmethod
    def cells(self, places: Places) -> list[Cell]: ...

    @abstractmethod
    def steps(self, cells: list[Cell]) -> list[Step]:
        """Each after those whose tables it reads."""

    @property
    def cpu_rule(self) -> str:
        """The rule for the cells that stay on a CPU while `cell_rule` has a GPU."""
        return f"{self.cell_rule}_cpu"

    @property
    def single_cell_rule(self) -> str:
        return f"{self.cell_rule}_cell"

    def as_used(self) -> Self:
        """Its settings without those that this config does not use."""
        return self

    def shown_settings(self) -> dict[str, Any]:
        return self.as_used().model_dump(mode="json")

    def section(self, tables: Tables) -> "page.Section":
        """Its part of the report, without the figures."""
        from relurates.curves.status import incompleteness
        from relurates.report import page

        cells = tables["cells"]
        troubles = cells.loc[:, :"seed"].assign(status=cells["status"], reason=self.troubles(cells))
        return page.Section(
            name=self.name,
            incomplete=incompleteness(cells),
            question=self.question,
            headline=self.headline(tables),
            findings=self.findings(tables),
            tables={"Rates": self.shown_rates(tables), **self.report_tables(tables)},
            troubles=troubles.dropna(subset="reason"),
            aside=SLOPES_AND_THEOREMS,
        )

    def shown_rates(self, tables: Tables) -> "pd.DataFrame":
        """The slopes beside the theory's, as text."""
        from relurates.studies.rates import brief

        return brief(tables["rates"], self.rate_remarks(tables["rates"]))

    def headline(self, tables: Tables) -> list[str]:
        """The answer to its `question`, in a few sentences. They lead the report and end a run."""
        from relurates.curves.verdicts import lacking, overview

        return overview(tables["rates"]) + lacking(tables["cells"])

    def answer(self, tables: Tables) -> list[str]:
        """Plain lines on what more data would buy, for the end of a run."""
        return []

    def advice(self, cells: list[Any], machine: Machine) -> list[str]:
        """Lines for the plan, on what would make the stored results more precise."""
        return []

    def findings(self, tables: Tables) -> list[str]:
        """Sentences for the report, beyond the headline."""
        return []

    def report_tables(self, tables: Tables) -> Tables:
        """Tables for the report by their titles, beyond the rates."""
        return {}

    def rate_remarks(self, rates: "pd.DataFrame") -> dict[str, Any]:
        """Columns of text to show beside each curve's slope."""
        return {}

    def troubles(self, cells: "pd.DataFrame") -> "pd.Series":
        """For each cell without a sound result, the reason."""
        return cells["reason"].astype(object)

    def gathering(self, *more_tables: str) -> Step:
        """The step that every study starts with. Its function is `cell_tables` in the study's `tables.py`."""
        return Step(
            name=f"{self.name}_cells",
            description="Gather the cells' result files.",
            function=f"relurates.studies.{self.name}.tables:cell_tables",
            makes=[*self.tables("cells.csv", *more_tables), Output(f"{self.name}/environments.csv")],
            gathers=True,
            settings=hashed_keys(self.as_used(), exclude=self.analysis_keys),
        )

    def fitting(self) -> Step:
        """The usual second step: `rate_tables` in the study's `tables.py`."""
        return Step(
            name=f"{self.name}_rates",
            description="Fit each curve's slope.",
            function=f"relurates.studies.{self.name}.tables:rate_tables",
            reads=self.inputs("cells"),
            makes=self.tables("rates.csv"),
        )

    def drawing(self, *stems: str) -> Step:
        """The usual last step: `draw` in the study's `figures.py`."""
        return Step(
            name=f"{self.name}_figures",
            description="Draw the curves beside the theory's slopes.",
            function=f"relurates.studies.{self.name}.figures:draw",
            reads=self.inputs("cells"),
            makes=self.figures(*stems),
        )

    def inputs(self, *stems: str) -> dict[str, str]:
        return {stem: f"{self.name}/{stem}.csv" for stem in stems}

    def tables(self, *names: str) -> list[Output]:
        return [Output(f"{self.name}/{name}", caption=Path(name).stem) for name in names]

    def figures(self, *stems: str, caption: str | None = None, section: str = "rates") -> list[Output]:
        """Each figure's two files. By default, its caption has its name."""
        outputs = []
        for stem in stems:
            outputs.append(Output(f"{self.name}/figures/{stem}.png", caption or stem, section))
            outputs.append(Output(f"{self.name}/figures/{stem}.pdf"))
        return outputs
