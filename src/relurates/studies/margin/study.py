"""The margin study's settings, cells and steps."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, field_validator

from relurates.base.settings import Axis, Fraction, Name, Positive, as_list
from relurates.problems.classification import ClassificationProblem, gamma_label
from relurates.studies.learning.study import CURVE, LearningStudy
from relurates.studies.margin.families import family_names
from relurates.studies.step import Output, Step
from relurates.studies.study import Tables
from relurates.sweep.cell import Cell
from relurates.sweep.learning import LearningCell
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.source import Source

if TYPE_CHECKING:
    import pandas as pd

AnyProblem = Annotated[SerializeAsAny[ClassificationProblem], BeforeValidator(ClassificationProblem.choose)]

DATA_FIGURES = ("fig1_points", "fig2_smote", "fig3_phi0", "fig4_rescaled", "fig5_filter", "fig6_filter")
PACKAGE = "relurates.studies.margin"
# An unfiltered cell's width follows the measured margin exponent, so the way of measuring it identifies the cell.
EXPONENT_METHOD = {"measured_exponent": "on its own range"}


class Margin(LearningStudy):
    """Classification risk against n, by margin exponent."""

    name = "margin"
    question = "How fast does a trained classifier's risk fall with the sample size, at each margin exponent γ?"
    cell_rule = "train"
    activity = "Training"
    uses_gpu = True
    analysis_keys = LearningStudy.analysis_keys | {"precision"}
    columns = [
        *CURVE,
        *["n", "seed", "width", "status", "epochs", "train_loss", "train_error", "failed_fit"],
        *["test_errors", "test_size", "risk", "risk_se", "risk_limit", "seconds", "reason", "device", "path", "model"],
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
            unfiltered = replace(setup, keys=setup.keys | EXPONENT_METHOD) if setup.learner.needs_exponent else setup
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

    def steps(self, cells: list[Cell]) -> list[Step]:
        sources = list(dict.fromkeys(cell.source for cell in cells if cell.source))
        problems = {source.name: source.problem for source in sources}
        data_sets = [name for name, problem in problems.items() if problem.distance_kind == "proxy"]
        is_filtered = any(any(problems[name].gammas) for name in data_sets)
        noisy = [name for name, problem in problems.items() if getattr(problem, "noise", 0)]

        gathering = self.learning_gathering(cells)
        gathering = replace(
            gathering,
            reads=self.inputs("margins") if is_filtered else {},
            arguments=gathering.arguments | {"data_sets": data_sets, "noisy": noisy},
        )
        rates = self.learning_fitting(noisy=noisy)
        rates = replace(rates, reads=rates.reads | self.inputs("margins"), makes=rates.makes + self.tables("rates.tex"))

        figures = self.figures_step(problems)
        data_figures = self.data_figures_step(sources, sources[0].places.results)
        if not data_figures.makes:
            figures = replace(figures, replaces=figures.replaces + data_figures.replaces)
        # The report leads with the first figure.
        has_table = any(source.description for source in sources)
        drawings = [self.curves_drawing(), figures] if has_table else [figures, self.curves_drawing()]
        steps = [self.exponents_step(sources), gathering, rates, *drawings, data_figures]
        return [step for step in steps if step.makes]

    def figures_step(self, problems: dict[str, Any]) -> Step:
        families = family_names(problems)
        dims = {(families[name], getattr(problem, "dim", None)) for name, problem in problems.items()}
        dim_counts = Counter(family for family, _ in dims)
        against_dim = [name for name in problems if dim_counts[families[name]] > 1]
        against_gamma = [name for name, problem in problems.items() if sum(map(bool, problem.gammas)) > 1]
        optional = {
            "slope_vs_gamma": against_gamma,
            "slope_vs_dim": against_dim,
            "variants": len(self.variants) > 1,
            "margin_mass": any("filter" in problem.stages for problem in problems.values()),
        }
        arguments = {"families": families, "against_gamma": against_gamma, "against_dim": against_dim}
        return replace(
            self.drawing("fig7_risk", *filter(optional.get, optional), "fig7_test_error"),
            description="Draw Figure 7, the slopes, and the mass near the boundary.",
            reads=self.inputs("cells", "curves", "rates", "margin_mass"),
            arguments=arguments,
            settings=arguments,
            replaces=self.figures(*optional),
        )

    def exponents_step(self, sources: list[Source]) -> Step:
        measured = [source for source in sources if "filter" in source.problem.stages]
        seeds = [(source, seed) for source in measured for seed in range(source.problem.seeds)]
        return Step(
            name="margin_exponents",
            description="Measure the margin that the filtered data really has.",
            function=f"{PACKAGE}.exponents:measure_margins",
            makes=[*self.tables("margins.csv"), Output("margin/margin_mass.csv")],
            arguments={"sources": sources},
            settings=[(s.name, s.version, s.problem.gammas, s.problem.seeds, s.problem.stages) for s in sources],
            prepared=[file for source, seed in seeds for file in source.prepared(seed)],
            classes=tuple(type(source.problem) for source in sources),
        )

    def data_figures_step(self, sources: list[Source], results: Path) -> Step:
        def outputs(figure: str, problem: str) -> list[Output]:
            return self.figures(f"{figure}_{problem}", caption=figure, section="data")

        sources = [source for source in sources if source.problem.data_figures]
        stored = {path.name for path in results.glob("margin/*/*/") if path.parent.name != "figures"}
        return Step(
            name="data_figures",
            description="Draw Figures 1 to 6: each problem's points before and after the filter, for the first seed.",
            function=f"{PACKAGE}.data_figures:draw",
            makes=[out for s in sources for figure in s.problem.data_figures for out in outputs(figure, s.name)],
            arguments={"sources": sources},
            settings=[(s.name, s.version, s.problem.gammas, getattr(s.problem, "noise", 0)) for s in sources],
            prepared=[file for source in sources for file in source.prepared(0)],
            classes=tuple(type(source.problem) for source in sources),
            replaces=[out for figure, problem in product(DATA_FIGURES, stored) for out in outputs(figure, problem)],
        )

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
        return self.data_headlines(tables) + slopes + lacking(tables["cells"])

    def findings(self, tables: Tables) -> list[str]:
        from relurates.studies.margin.sentences import findings

        return findings(tables["rates"])

    def report_tables(self, tables: Tables) -> Tables:
        from relurates.studies.margin.sentences import mean_slopes

        return {"Rates of the mean risk": mean_slopes(tables["rates"])}

    def rate_remarks(self, rates: "pd.DataFrame") -> dict[str, Any]:
        from relurates.studies.margin.sentences import rate_remarks

        return rate_remarks(rates)

    def troubles(self, cells: "pd.DataFrame") -> "pd.Series":
        failed = cells["train_error"].map("failed fit: training error {:.1%}".format)
        reasons = super().troubles(cells).mask(cells["failed_fit"].eq(True), failed)
        return reasons.mask(cells["one_class"].eq(True), "predicts one class")
