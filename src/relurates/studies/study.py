"""The contract of a study: its cells, and what it says of their tables."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Self

from relurates.base.digests import digest
from relurates.base.settings import Section
from relurates.sweep.cell import Cell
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
    # The rule that computes its cells.
    cell_rule: ClassVar[str]
    # Whether its cells follow resources.device. Those of other studies stay on CPUs.
    uses_gpu: ClassVar[bool] = False
    # About how much disk the result file of one cell takes.
    cell_bytes: ClassVar[int] = 4096
    # The columns that cells.csv always has.
    columns: ClassVar[list[str]]

    @abstractmethod
    def cells(self, places: Places) -> list[Cell]: ...

    def versions(self, cells: list[Cell]) -> dict[str, str]:
        """A hash of the settings and data that decide its tables: under its name, or for some under their own path."""
        settings = self.as_used().model_dump(mode="json", exclude={"precision"})
        sources = dict.fromkeys(cell.source for cell in cells)
        facts = [source.description for source in sources if source]
        return {self.name: digest(settings, facts, [cell.path.split("/")[-3:] for cell in cells])}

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

    def section(self, tables: Tables) -> page.Section:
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

    def shown_rates(self, tables: Tables) -> pd.DataFrame:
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

    def rate_remarks(self, rates: pd.DataFrame) -> dict[str, Any]:
        """Columns of text to show beside each curve's slope."""
        return {}

    def troubles(self, cells: pd.DataFrame) -> pd.Series:
        """For each cell without a sound result, the reason."""
        return cells["reason"].astype(object)
