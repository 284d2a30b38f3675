"""The curve study's settings, cells and sentences."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Any

from relurates.base.digests import digest
from relurates.base.errors import InputError, Key, Place, faults_under
from relurates.base.fingerprint import fingerprint
from relurates.base.settings import Name
from relurates.measures.measure import Measure
from relurates.problems.curve_table import CurveTable
from relurates.report.texts import QUESTION
from relurates.studies.learning.study import CURVE, LearningStudy
from relurates.studies.study import Tables
from relurates.sweep.cell import Cell
from relurates.sweep.learning import LearningCell, Setup
from relurates.sweep.places import Places
from relurates.sweep.source import Source
from relurates.sweep.table_cell import TableCell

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
        *["n", "seed", "status", "measure", "split", "unit", "train_rows", "risk", "risk_se", "risk_limit"],
        *["train_error", "train_loss"],
        *["seconds", "reason", "device", "path"],
    ]

    problems: dict[Name, CurveTable] = {}
    """Your tables by name."""

    def chosen_problems(self) -> dict[str, CurveTable]:
        return self.problems

    def cells(self, places: Places) -> list[Cell]:
        return [cell for name in self.problems for cell in self.table_cells(self.source(name, places))]

    def setup(self, source: Source, name: str, learner: Any, is_yardstick: bool = False) -> Setup:
        """A measure counts for a fit only if the learners are trained for it."""
        setup = super().setup(source, name, learner, is_yardstick)
        is_balanced = source.problem.chosen_measure.balances_classes
        return replace(setup, methods={"measure": "balanced"}) if is_balanced else setup

    def versions(self, cells: list[Cell]) -> dict[str, str]:
        """With the measures' code, which is in no cell's path."""
        measures = fingerprint(*Measure.kinds().values()).value if cells else ""
        return {name: digest(version, measures) for name, version in super().versions(cells).items()}

    def as_targets_mean(self, source: Source) -> Source:
        """Targets that name no measure are errors, also where a rare outcome would otherwise get the AUC."""
        if not self.target_risks or self.problems[source.name].measure or not source.facts["constant_is_hard"]:
            return source
        if max(self.target_risks) >= 0.5:
            advice = ("Say which it is, with ", Key("measure", "auc"), " or ", Key("measure", "error"), ".")
            raise InputError(Place((self.name, "target_risks")), "this may be an AUC or an error. ", *advice)
        return replace(source, problem=source.problem.model_copy(update={"measure": "error"}))

    def table_cells(self, source: Source) -> Iterator[LearningCell]:
        source = self.as_targets_mean(source)
        problem = source.problem
        scale = problem.chosen_measure.scale
        with faults_under(self.name, "target_risks"):
            for risk in self.target_risks or ():
                scale.target_risk(scale.score(risk))
        for variant, setup in self.curve_setups(source).items():
            # No row is filtered, which the tables of all studies write as a `gamma` of 0.
            curve = {"problem": source.name, "variant": variant, "dim": source.dim, "gamma": 0.0}
            for size, seed in product(problem.sizes, range(problem.seeds)):
                yield TableCell(
                    setup=setup,
                    gamma=0,
                    size=size,
                    seed=seed,
                    curve_name="rows",
                    parameters=curve | {"n": size, "seed": seed} | source.labels,
                    plan_group={"problem": source.name, "variant": variant},
                    title=f"{source.name} ({variant})",
                )

    def section(self, tables: Tables) -> page.Section:
        from relurates.report.sections import own_data_section

        return own_data_section(self.panels(tables))

    def headline(self, tables: Tables) -> list[str]:
        """None, since its `answer` has led with the decision."""
        return []

    def shown_rates(self, tables: Tables) -> pd.DataFrame:
        """None, since there is no theory to hold them against."""
        return tables["rates"][:0]
