"""The settings, cells and sentences that the studies of learning curves share."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, SerializeAsAny, model_validator

from relurates.base.errors import InputError, faults_under
from relurates.base.settings import Axis, Count, Name, Positive, Section, as_list
from relurates.curves.scale import Scale
from relurates.learners.learner import Classifier, Learner, Regressor
from relurates.learners.network import NetworkLearner
from relurates.problems.user_table import ModelName, UserTable
from relurates.report.choices import notes
from relurates.studies.learning.analysis import Analysis
from relurates.studies.study import Study, Tables
from relurates.sweep.learning import Setup
from relurates.sweep.places import Places
from relurates.sweep.source import Source
from relurates.sweep.table_source import TableSource
from relurates.training.protocols import PROTOCOLS, Protocol
from relurates.training.settings import Architecture, Training

if TYPE_CHECKING:
    from relurates.curves.measured import MeasuredCurves
    from relurates.report import page

AnyLearner = Annotated[SerializeAsAny[Learner], BeforeValidator(Learner.choose)]
YardstickName = Literal["constant", "linear", "boosting", "nearest", "neighbours", "svm"]

CURVE = ["problem", "variant", "dim", "gamma"]


class Variant(Section):
    """A way to learn: changes to the study's own `protocol`, `network` and `training`, or another `learner`."""

    protocol: Protocol | None = None
    """In place of the study's `protocol`."""
    network: Architecture = Architecture()
    """Keys that differ from the study's `network`."""
    training: Training = Training()
    """Keys that differ from the study's `training`."""
    learner: AnyLearner | None = None
    """[Another learner](../docs/learners.md) in place of the network: an `estimator`, a `path`, or a `kind`."""
    encoder: ModelName | None = None
    """In the curve study, in place of a table's own [`encoder`](../docs/text-and-images.md#pretrained-models)."""

    @model_validator(mode="after")
    def has_one_learner(self) -> Self:
        if self.learner and (unused := self.model_fields_set - {"learner", "encoder"}):
            raise ValueError(f"`{unused.pop()}` is for the network, and has no effect on a `learner`")
        return self


class LearningStudy(Study):
    """A study of risk against n."""

    scale: ClassVar[Scale] = Scale("error", worst=1)

    protocol: Protocol | None = None
    """The defaults of `network` and `training`: `paper`, `thorough` or `table`. Unset, `table` for tables."""
    network: Architecture = Architecture()
    """The network's shape."""
    training: Training = Training()
    """How the network is trained."""
    variants: dict[Name, Variant] = {}
    """Ways to learn that are compared on the same samples, by name. `{}` is the study's own network."""
    yardsticks: Annotated[list[YardstickName], BeforeValidator(as_list)] | None = None
    """[Standard learners](../docs/learners.md#baselines) to compare with. Unset, `constant`, `linear` and `boosting` for a table, `nearest` for pyramids, and `linear` for other problems."""  # noqa: E501
    keep_models: bool = False
    """Also [save each variant's models](../docs/results.md#saved-models)."""
    target_risks: Axis[Positive] | None = None
    """Risks that you [would like to reach](../docs/forecasts.md). Unset, they are chosen from each problem's curves."""
    budget: Count | None = None
    """A training size that you could afford. Each learner's risk is forecast there, with its chance of each target."""
    label_cost: Positive | None = None
    """What one more row or subject costs, in any currency. The answer then gives the price of each gain."""

    @model_validator(mode="after")
    def has_usable_variants(self) -> Self:
        for name in self.variants:
            if name in (self.yardsticks or ()):
                raise ValueError(f"`{name}` is the name of both a variant and a baseline")
        return self

    def shown_settings(self) -> dict[str, Any]:
        """The network's defaults depend on the protocol, so only the keys that are set are shown."""
        set_keys = self.model_dump(mode="json", include={"network", "training", "variants"}, exclude_unset=True)
        return super().shown_settings() | {"network": {}, "training": {}} | set_keys

    def variant_learners(self, usual: Protocol, variants: Mapping[str, Variant]) -> dict[str, Learner]:
        """A variant's own keys overrule the study's, and those overrule the protocol's."""
        learners = {}
        for name, variant in variants.items():
            sections = {}
            for key, defaults in PROTOCOLS[variant.protocol or self.protocol or usual].items():
                layers = [getattr(owner, key).model_dump(exclude_unset=True) for owner in (self, variant)]
                sections[key] = defaults | layers[0] | layers[1]
            learners[name] = variant.learner or NetworkLearner.model_validate(sections)
        return learners

    def yardstick_learners(self, usual: Sequence[str]) -> dict[str, Learner]:
        names = usual if self.yardsticks is None else self.yardsticks
        return {name: Learner.kinds()[name]() for name in names if name not in self.variants}

    def setup(self, source: Source, name: str, learner: Any, is_yardstick: bool = False) -> Setup:
        workload = source.problem.workload(source.facts, 100, 1)
        role = Classifier if workload.classes else Regressor
        with faults_under(self.name, "variants", name, "learner"):
            if not isinstance(learner, role):
                raise InputError(f"a learner of this kind is no {role.__name__.lower()}.")
            files = learner.files(workload)
        keep_models = self.keep_models and not is_yardstick
        return Setup(source, learner, keep_models, tuple(files), is_yardstick)

    def chosen_problems(self) -> Mapping[str, Any]:
        """Those that the config names and runs."""
        return {}

    def learners_on(self, problem: Any) -> dict[str, Learner]:
        """Unless the config chooses, a problem may have a variant for each of several protocols."""
        compared = {} if self.protocol else {name: Variant(protocol=name) for name in problem.compared_protocols}
        return self.variant_learners(problem.usual_protocol, self.variants or compared or {"default": Variant()})

    def source(self, name: str, places: Places) -> Source:
        problem = self.chosen_problems()[name]
        needs_exponent = any(learner.needs_exponent for learner in self.learners_on(problem).values())
        kind = TableSource if isinstance(problem, UserTable) else Source
        with faults_under(self.name, "problems", name):
            return kind.resolve(self.name, name, problem, places, needs_exponent)

    def encoded_sources(self, source: Source) -> dict[str, Source]:
        """For each variant with an `encoder` of its own, the table as that encodes it."""
        encoders = {name: variant.encoder for name, variant in self.variants.items() if variant.encoder}
        encoded = {encoder: source.with_encoder(encoder) for encoder in set(encoders.values())}
        return {name: encoded[encoder] for name, encoder in encoders.items()}

    def curve_setups(self, source: Source) -> dict[str, Setup]:
        """Of each variant and yardstick on a problem with prepared data."""
        problem = source.problem
        yardsticks = self.yardstick_learners(problem.yardsticks_for(source.facts))
        sources = self.encoded_sources(source)
        return {
            variant: self.setup(sources.get(variant, source), variant, learner, variant in yardsticks)
            for variant, learner in (self.learners_on(problem) | yardsticks).items()
        }

    @property
    def analysis(self) -> Analysis:
        problems = self.chosen_problems()
        return Analysis(
            scale=self.scale,
            test_fractions={name: tested_share(problem) for name, problem in problems.items()},
            correlated=[name for name, problem in problems.items() if not problem.independent_cells],
            target_risks=self.target_risks,
            budget=self.budget,
            label_cost=self.label_cost,
        )

    def panels(self, tables: Tables) -> list[MeasuredCurves]:
        from relurates.studies.learning.panels import panels_of

        return panels_of(tables, self.analysis)

    def section(self, tables: Tables) -> page.Section:
        from relurates.report.sections import curves_section

        own = super().section(tables)
        shared = curves_section(self.panels(tables))
        return replace(
            own,
            headline=shared.headline + own.headline,
            opening=shared.opening,
            backtest=shared.backtest,
            data_tables=shared.data_tables,
            findings=shared.findings + own.findings,
            tables=own.tables | shared.tables,
        )

    def answer(self, tables: Tables) -> list[str]:
        """On users' tables, and on other problems if a target or a budget is set."""
        from relurates.report import sentences
        from relurates.report.decision import decision

        panels = self.panels(tables)
        lines = sentences.answer([curves for curves in panels if curves.about])
        if self.target_risks or self.budget:
            for curves in panels:
                if not curves.about and (own := decision(curves)):
                    lines += ["", f"{curves.name}:", *own]
        return lines


def tested_share(problem: Any) -> float:
    """Of the data that is tested on at all, the share that one seed tests on."""
    return 1 if getattr(problem, "test", None) else getattr(problem, "test_fraction", 0)


def describe(cells: Sequence[Any]) -> dict[str, Any]:
    """What `tables.split_cells` needs to know of the cells' learners and data."""
    curves = {(cell.parameters["problem"], cell.parameters["variant"]): cell.setup for cell in cells}
    on_tables = {key: setup for key, setup in curves.items() if setup.source.description}
    sources = {problem: setup.source for (problem, _), setup in on_tables.items()}
    encoded = {problem for (problem, _), setup in on_tables.items() if setup.source.problem.encoder}
    return {
        "yardsticks": sorted({variant for (_, variant), setup in curves.items() if setup.is_yardstick}),
        "facts": {problem: source.description for problem, source in sources.items()},
        "notes": {
            problem: notes(source.facts, source.labels, problem in encoded) for problem, source in sources.items()
        },
        "learners": [(*key, setup.description) for key, setup in on_tables.items()],
    }
