"""The margin study's settings, cells and steps."""

from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, ValidationInfo, field_validator

from relurates.base.settings import Axis, Fraction, Name, Section, as_list
from relurates.learners.learner import Classifier
from relurates.learners.network import NetworkLearner
from relurates.problems.classification import ClassificationProblem, gamma_label
from relurates.studies.step import Output, Step
from relurates.studies.study import Study, Tables
from relurates.sweep.cell import Cell
from relurates.sweep.identity import hashed_keys
from relurates.sweep.learning import LearningCell, Setup
from relurates.sweep.places import Places
from relurates.sweep.source import Source
from relurates.training.settings import Architecture, Training

if TYPE_CHECKING:
    import pandas as pd

AnyProblem = Annotated[SerializeAsAny[ClassificationProblem], BeforeValidator(ClassificationProblem.choose)]
AnyClassifier = Annotated[SerializeAsAny[Classifier], BeforeValidator(Classifier.choose)]

CURVE = ["problem", "variant", "dim", "gamma"]
PACKAGE = "relurates.studies.margin"


class Variant(Section):
    """A way to learn: changes to the study's own `network` and `training`, or another `learner`."""

    network: Architecture = Architecture()
    """Keys that differ from `margin.network`."""
    training: Training = Training()
    """Keys that differ from `margin.training`."""
    learner: AnyClassifier | None = None
    """A [learner of your own](../docs/development.md#a-new-learner) in place of the network: its `kind` and keys."""

    def setup(self, source: Source, keep_models: bool) -> Setup:
        if self.learner:
            learner = self.learner
            learner_keys = {"learner": hashed_keys(learner)}
        else:
            learner = NetworkLearner(network=self.network, training=self.training)
            learner_keys = hashed_keys(learner, exclude={"kind"})
        testing = {
            key: value for key, value in hashed_keys(source.problem).items() if key in source.problem.testing_keys
        }
        return Setup(source, learner, {"data": source.settings} | learner_keys | testing, keep_models)


class Margin(Study):
    """Classification risk against n, by margin exponent."""

    name = "margin"
    question = "How fast does a trained classifier's risk fall with the sample size, at each margin exponent γ?"
    cell_rule = "train"
    activity = "Training"
    columns = [
        *CURVE,
        *["n", "seed", "width", "status", "epochs", "train_loss", "train_error", "failed_fit"],
        *["test_errors", "test_size", "risk", "risk_se", "risk_limit", "seconds", "reason", "device", "path", "model"],
    ]
    analysis_keys = {"target_risks"}

    problems: dict[Name, AnyProblem] = {}
    """The problems by name."""
    run: Annotated[list[str], Field(min_length=1), BeforeValidator(as_list)]
    """The problems to run. It is a list because a later config file merges mappings but replaces lists."""
    network: Architecture = Architecture()
    """The network's shape."""
    training: Training = Training()
    """The training protocol."""
    variants: dict[Name, Variant] = {}
    """Ways to learn that are compared on the same samples, by name. `{}` is the study's own way."""
    keep_models: bool = False
    """Also save each network as a `.keras` file with a probability output."""
    target_risks: Axis[Fraction] = [1e-2, 1e-3, 1e-4]
    """Risks for which the needed sample size is estimated."""

    @field_validator("run")
    @classmethod
    def name_problems(cls, run: list[str], info: ValidationInfo) -> list[str]:
        known = info.data.get("problems", run)
        for name in run:
            if name not in known:
                raise ValueError(f"`{name}` is not one of margin.problems ({', '.join(known)})")
        return list(dict.fromkeys(run))

    @field_validator("variants")
    @classmethod
    def inherit(cls, variants: dict[str, Variant], info: ValidationInfo) -> dict[str, Variant]:
        """Fill each variant's unset keys from the study's own."""

        def merged(variant: Variant, key: str) -> Any:
            own = getattr(variant, key)
            return info.data.get(key, own).model_copy(update=own.model_dump(exclude_unset=True))

        return {
            name: variant.model_copy(update={key: merged(variant, key) for key in ("network", "training")})
            for name, variant in (variants or {"default": Variant()}).items()
        }

    def as_used(self) -> Self:
        return self.model_copy(update={"problems": {name: self.problems[name] for name in self.run}})

    def cells(self, places: Places) -> list[Cell]:
        sources = [Source.resolve(self.name, name, self.problems[name], places) for name in self.run]
        cells: list[Cell] = []
        for source, (variant_name, variant) in product(sources, self.variants.items()):
            setup = variant.setup(source, self.keep_models)
            title = source.name if variant_name == "default" else f"{source.name} ({variant_name})"
            for gamma, size, seed in product(source.problem.gammas, source.problem.sizes, range(source.problem.seeds)):
                curve = {"problem": source.name, "variant": variant_name, "dim": source.dim, "gamma": gamma}
                cell = LearningCell(
                    setup=setup,
                    gamma=gamma,
                    size=size,
                    seed=seed,
                    curve_name=f"gamma{gamma_label(gamma)}",
                    parameters=curve | {"n": size, "seed": seed},
                    plan_group={"problem": source.name, "γ": gamma_label(gamma)},
                    title=f"{title} γ={gamma_label(gamma)}",
                )
                cells.append(cell)
        return cells

    def steps(self, cells: list[Cell]) -> list[Step]:
        sources = list(dict.fromkeys(cell.source for cell in cells if cell.source))
        independent = [source.name for source in sources if source.problem.independent_cells]
        rates = replace(
            self.fitting(),
            description="Fit each curve's slope, and the sample sizes that follow from it.",
            reads=self.inputs("cells", "margins"),
            makes=self.tables("rates.csv", "sample_sizes.csv", "backtest.csv"),
            arguments={"independent": independent, "target_risks": self.target_risks},
            settings=[independent, self.target_risks],
        )
        comparison = ["variants"] if len(self.variants) > 1 else []
        figures = replace(
            self.drawing("fig7_risk", "fig7_test_error", "margin_mass", *comparison),
            description="Draw Figure 7, and the mass near the boundary.",
            reads=self.inputs("cells", "rates", "margin_mass"),
            replaces=self.figures("variants"),
        )
        return [self.gathering(), self.exponents_step(sources), rates, figures, self.data_figures_step(sources)]

    def exponents_step(self, sources: list[Source]) -> Step:
        seeds = [(source, seed) for source in sources for seed in range(source.problem.seeds)]
        return Step(
            name="margin_exponents",
            description="Measure the margin that the filtered data really has.",
            function=f"{PACKAGE}.exponents:measure_margins",
            makes=[*self.tables("margins.csv"), Output("margin/margin_mass.csv")],
            arguments={"sources": sources},
            settings=[(source.name, source.version, source.problem.gammas, source.problem.seeds) for source in sources],
            prepared=[path for source, seed in seeds for path in source.prepared(seed)],
            classes=tuple(type(source.problem) for source in sources),
        )

    def data_figures_step(self, sources: list[Source]) -> Step:
        def outputs(figure: str, problem: str) -> list[Output]:
            return self.figures(f"{figure}_{problem}", caption=figure, section="data")

        figures = {figure for kind in ClassificationProblem.kinds().values() for figure in kind.data_figures}
        stored = {path.name for path in sources[0].places.results.glob("margin/*/*/") if path.parent.name != "figures"}
        return Step(
            name="data_figures",
            description="Draw Figures 1 to 6: each problem's points before and after the filter, for the first seed.",
            function=f"{PACKAGE}.data_figures:draw",
            makes=[out for s in sources for figure in s.problem.data_figures for out in outputs(figure, s.name)],
            arguments={"sources": sources},
            settings=[(source.name, source.version, source.problem.gammas) for source in sources],
            prepared=[source.stage_file(stage, 0) for source in sources for stage in source.problem.stages],
            classes=tuple(type(source.problem) for source in sources),
            replaces=[out for figure, problem in product(figures, stored) for out in outputs(figure, problem)],
        )

    def findings(self, tables: Tables) -> list[str]:
        from relurates.studies.margin.sentences import findings

        return findings(tables["rates"], tables["backtest"])

    def report_tables(self, tables: Tables) -> Tables:
        from relurates.studies.margin.sentences import samples_needed

        return {"Samples needed": samples_needed(tables["sample_sizes"])}

    def rate_remarks(self, rates: "pd.DataFrame") -> dict[str, Any]:
        from relurates.studies.margin.sentences import measured_exponents

        return {"measured exponent": measured_exponents(rates)}

    def troubles(self, cells: "pd.DataFrame") -> "pd.Series":
        failed = cells["train_error"].map("failed fit: training error {:.1%}".format)
        return super().troubles(cells).mask(cells["failed_fit"].eq(True), failed)
