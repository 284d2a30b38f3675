"""The curve study's settings, cells and sentences."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from relurates.base.errors import faults_under
from relurates.base.settings import Name
from relurates.measures.measure import Measure
from relurates.problems.curve_table import CurveTable
from relurates.report.texts import QUESTION
from relurates.studies.learning.study import CURVE, LearningStudy
from relurates.studies.study import Tables
from relurates.sweep.cell import Cell
from relurates.sweep.learning import LearningCell
from relurates.sweep.places import Places
from relurates.sweep.source import Source

if TYPE_CHECKING:
    import pandas as pd

    from relurates.report import page


class Curve(LearningStudy):
    """A measure against n on your own tables."""

    name = "curve"
    question = QUESTION
    cell_rule = "learn"
    uses_gpu = True
    columns = [
        *CURVE,
        *["n", "seed", "status", "measure", "risk", "risk_se", "risk_limit", "train_error", "train_loss"],
        *["seconds", "reason", "device", "path"],
    ]

    problems: dict[Name, CurveTable] = {}
    """Your tables by name."""

    def chosen_problems(self) -> dict[str, CurveTable]:
        return self.problems

    def cells(self, places: Places) -> list[Cell]:
        return [cell for name in self.problems for cell in self.table_cells(self.source(name, places))]

    def table_cells(self, source: Source) -> Iterator[LearningCell]:
        problem = source.problem
        scale = Measure.kinds()[problem.measure].scale
        with faults_under(self.name, "target_risks"):
            for risk in self.target_risks or ():
                scale.target_risk(scale.score(risk))
        for variant, setup in self.curve_setups(source).items():
            # No row is filtered, which the tables of all studies write as a `gamma` of 0.
            curve = {"problem": source.name, "variant": variant, "dim": source.dim, "gamma": 0.0}
            for size, seed in product(problem.sizes, range(problem.seeds)):
                yield LearningCell(
                    setup=setup,
                    gamma=0,
                    size=size,
                    seed=seed,
                    curve_name="rows",
                    parameters=curve | {"n": size, "seed": seed} | source.labels,
                    plan_group={"problem": source.name, "variant": variant},
                    title=f"{source.name} ({variant})",
                )

    def section(self, tables: Tables) -> "page.Section":
        from relurates.report.sections import own_data_section

        return own_data_section(self.panels(tables))

    def headline(self, tables: Tables) -> list[str]:
        return self.data_headlines(tables)

    def shown_rates(self, tables: Tables) -> "pd.DataFrame":
        """None, since there is no theory to hold them against."""
        return tables["rates"][:0]
