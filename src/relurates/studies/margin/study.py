"""The margin study's settings, cells and sentences."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, field_validator, model_validator

from relurates.base.digests import digest
from relurates.base.settings import Axis, Fraction, Name, Positive, as_list
from relurates.problems.classification import ClassificationProblem, gamma_label
from relurates.studies.learning.study import CURVE, LearningStudy
from relurates.studies.study import Tables
from relurates.sweep.cell import Cell
from relurates.sweep.learning import LearningCell
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.source import Source

if TYPE_CHECKING:
    import pandas as pd

AnyProblem = Annotated[SerializeAsAny[ClassificationProblem], BeforeValidator(ClassificationProblem.choose)]

# An unfiltered cell's width follows the measured margin exponent, so the way of measuring it identifies the cell.
EXPONENT_METHOD = {"measured_exponent": "on its own range"}


class Margin(LearningStudy):
    """Classification risk against n, by margin exponent."""

    name = "margin"
    question = "How fast does a trained classifier's risk fall with the sample size, at each margin exponent γ?"
    cell_rule = "train"
    uses_gpu = True
    columns = [
        *CURVE,
        *["n", "seed", "width", "status", "epochs", "train_loss", "train_error", "failed_fit"],
        *["test_errors", "test_size", "risk", "risk_se", "risk_limit", "excess_risk", "excess_limit"],
        *["seconds", "reason", "device", "path", "model"],
        "one_class",
    ]

    problems: dict[Name, AnyProblem] = {}
    """The problems by name."""
    run: Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)]
    """The problems to run. It is a list because a later config file merges mappings but replaces lists."""
    target_risks: Axis[Fraction] | None = None
    """Risks that you [would like to reach](../docs/forecasts.md). Unset, they are chosen from each problem's curves."""
    precision: Positive = 0.2
    """The half-width that you want of each slope's interval. After a run, `plan` says how to reach it most cheaply."""

    @field_validator("run")
    @classmethod
    def name_problems(cls, run: list[str], info: ValidationInfo) -> list[str]:
        known = info.data.get("problems", run)
        for name in run:
            if name not in known:
                raise ValueError(f"`{name}` is not one of margin.problems ({', '.join(known)})")
        return list(dict.fromkeys(run))

    @model_validator(mode="after")
    def has_one_encoder(self) -> Self:
        if any(variant.encoder for variant in self.variants.values()):
            raise ValueError(
                "Φ0 and the margin depend on the `encoder`, so give that to a problem, and not to a variant"
            )
        return self

    def as_used(self) -> Self:
        return self.model_copy(update={"problems": {name: self.problems[name] for name in self.run}})

    def chosen_problems(self) -> dict[str, ClassificationProblem]:
        return self.as_used().problems

    def cells(self, places: Places) -> list[Cell]:
        return [cell for name in self.run for cell in self.problem_cells(self.source(name, places))]

    def problem_cells(self, source: Source) -> Iterator[LearningCell]:
        name = source.name
        problem = source.problem
        for variant, setup in self.curve_setups(source).items():
            title = name if variant == "default" else f"{name} ({variant})"
            unfiltered = replace(setup, methods=EXPONENT_METHOD) if setup.learner.needs_exponent else setup
            for gamma, size, seed in product(problem.gammas, problem.sizes, range(problem.seeds)):
                curve = {"problem": name, "variant": variant, "dim": source.dim, "gamma": gamma}
                yield LearningCell(
                    setup=setup if gamma else unfiltered,
                    gamma=gamma,
                    size=size,
                    seed=seed,
                    curve_name=f"gamma{gamma_label(gamma)}",
                    parameters=curve | {"n": size, "seed": seed} | source.labels,
                    plan_group={"problem": name, "γ": gamma_label(gamma)},
                    title=f"{title} γ={gamma_label(gamma)}",
                )

    def versions(self, cells: list[Cell]) -> dict[str, str]:
        """The margins, like the figures of the data, depend on no size and no learner."""
        sources = [source for source in dict.fromkeys(cell.source for cell in cells) if source]
        problems = [source.problem.model_dump(mode="json", exclude={"sizes"}) for source in sources]
        data = digest(problems, [(source.name, source.version) for source in sources])
        return super().versions(cells) | {"margin/margins.csv": data, "margin/margin_mass.csv": data}

    def advice(self, cells: list[Any], machine: Machine) -> list[str]:
        if not any(Path(cell.path).exists() for cell in cells):
            return []
        from relurates.studies.margin.advice import advice

        sentences = list(advice(cells, machine, self.precision))
        return [f"To know each slope within ±{self.precision:g} (margin.precision):", *sentences] if sentences else []

    def headline(self, tables: Tables) -> list[str]:
        from relurates.curves.verdicts import lacking
        from relurates.studies.margin.sentences import headlines

        slopes = headlines(tables["rates"], tables["comparisons"], tables["yardsticks"])
        return slopes + lacking(tables["cells"])

    def findings(self, tables: Tables) -> list[str]:
        from relurates.studies.margin.sentences import findings

        return findings(tables["rates"])

    def report_tables(self, tables: Tables) -> Tables:
        from relurates.studies.margin.sentences import distances_from_bound, mean_slopes

        own = {
            "Times the risk that no learner can beat": distances_from_bound(tables["curves"]),
            "Rates of the mean risk": mean_slopes(tables["rates"]),
        }
        return {title: table for title, table in own.items() if len(table)}

    def rate_remarks(self, rates: pd.DataFrame) -> dict[str, Any]:
        from relurates.studies.margin.sentences import rate_remarks

        return rate_remarks(rates)

    def troubles(self, cells: pd.DataFrame) -> pd.Series:
        failed = cells["train_error"].map("failed fit: training error {:.1%}".format)
        reasons = super().troubles(cells).mask(cells["failed_fit"].eq(True), failed)
        return reasons.mask(cells["one_class"].eq(True), "predicts one class")
