"""The regression study's settings and cells."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from relurates.base.settings import Axis, Positive, Section, Whole
from relurates.curves.scale import Scale
from relurates.functions.spline_bumps import SplineBumps
from relurates.learners.learner import Learner, Regressor
from relurates.plots.names import target_title
from relurates.problems.target import Target
from relurates.studies.learning.study import LearningStudy
from relurates.studies.regression.models import Cnn, Model, NormConstrained, Shallow, form_name
from relurates.studies.study import Tables
from relurates.sweep.cell import Cell
from relurates.sweep.learning import LearningCell
from relurates.sweep.places import Places
from relurates.sweep.source import Source
from relurates.theory import limits
from relurates.theory import sizes as class_sizes

if TYPE_CHECKING:
    import pandas as pd

CURVE = ["model", "layers", "k", "target", "dim", "alpha"]
# The most bumps of one level that may cover a point. Each is summed for every point.
MAX_OVERLAP = 1024


def keys_of(section: Section, *names: str) -> dict[str, Any]:
    return {name: getattr(section, name) for name in names}


class Regression(LearningStudy):
    """Excess risk against n on the unit ball."""

    name = "regression"
    question = "How fast does the risk of each regression estimator fall with the sample size?"
    cell_rule = "fit"
    scale = Scale("excess risk")
    cell_bytes = 16_384
    columns = [
        *CURVE,
        *["n", "seed", "status", "width", "neurons", "depth", "train_loss", "start_loss", "norm", "norm_bound"],
        *["certified", "duality_gap", "risk", "risk_se", "lower_bound", "generalisation_gap", "rademacher_bound"],
        *["seconds", "reason", "device", "path", "problem", "variant"],
    ]

    models: Axis[Model] = ["shallow", "norm_constrained", "cnn", "kernel_ridge"]
    """The estimators."""
    targets: Axis[Literal["holder", "bumps", "variation", "zero"]] = ["holder", "variation"]
    """The [target classes](../docs/regression.md#data-and-risk). `bumps` has a known Bayes risk, and is left out in high dimensions. `zero` is a control: h = 0, with the classes sized for each α."""  # noqa: E501
    dims: Axis[Annotated[Whole, Field(ge=1, le=50)]] = [1, 2]
    """Dimensions d."""
    alphas: Axis[Positive] = [0.5, 1.5]
    """Hölder smoothness α, below (d + 3)/2; for `shallow` alone, below (d + 2k + 1)/2."""
    sizes: Axis[Annotated[Whole, Field(ge=8, le=2**20)]] = [128, 256, 512, 1024, 2048]
    """Training sizes n."""
    seeds: Annotated[Whole, Field(ge=1, le=1000)] = 3
    """Samples of each size. Bias and variance need at least 2."""
    variation_seed_factor: Annotated[Whole, Field(ge=1, le=100)] = 1
    """`variation` targets get this many times the seeds. Their risks scatter most, and their fits are cheap."""
    target_seed: Annotated[Whole, Field(ge=0)] = 0
    """Chooses the targets. All seeds share them, apart from `bumps`."""
    noise: Annotated[float, Field(ge=0, le=100)] = 0.1
    """Standard deviation V of the Gaussian noise. The root mean square of `holder` is about ½, of `bumps` 0.1."""
    effort: Positive = 1.0
    """Scales the most work that a fit's search for neurons may take. At 1 it reaches about 800 neurons."""
    truncation: Positive = 2.0
    """The constant in B_n = c·log n."""
    test_size: Annotated[Whole, Field(ge=1024, le=10**7)] = 4096
    """Fresh points on which the excess risk is measured."""
    shallow: Shallow = Shallow()
    """The shallow estimator."""
    norm_constrained: NormConstrained = NormConstrained()
    """The over-parameterised estimator."""
    cnn: Cnn = Cnn()
    """The convolutional estimator."""

    @property
    def classes(self) -> list[tuple[str, float | None]]:
        """Each target class with its α."""
        return [
            (target, alpha) for target in self.targets for alpha in ([None] if target == "variation" else self.alphas)
        ]

    def dims_of(self, target: str, alpha: float | None) -> list[int]:
        if target == "bumps" and alpha:
            return [dim for dim in self.dims if SplineBumps(dim, alpha).overlap <= MAX_OVERLAP]
        return self.dims

    @property
    def has_floors(self) -> bool:
        return any(self.dims_of(target, alpha) for target, alpha in self.classes if target == "bumps")

    def forms(self, model: str, alpha: float | None) -> Iterator[tuple[int | None, int, dict[str, Any]]]:
        """Each form of a model that is fitted, as (hidden layers, k, its learner's keys)."""
        common = {"truncation": self.truncation, "effort": self.effort}
        match model:
            case "shallow":
                for power in self.shallow.powers:
                    yield 1, power, common | self.shallow.scales(alpha) | {"power": power}
            case "norm_constrained":
                keys = keys_of(self.norm_constrained, "width_scale", "norm_scale", "tolerance", "steps")
                for depth in self.norm_constrained.depths:
                    yield depth, 1, common | keys | {"depth": depth}
            case "cnn":
                yield (
                    None,
                    1,
                    common | keys_of(self.cnn, "filter_length", "depth_scale", "norm_scale", "steps"),
                )
            case _:
                yield None, 1, {}

    def cells(self, places: Places) -> list[Cell]:
        return list(self.target_cells(places))

    def target_cells(self, places: Places) -> Iterator[LearningCell]:
        testing = {"noise": self.noise, "target_seed": self.target_seed, "test_size": self.test_size}
        yardsticks = self.yardstick_learners(Target.usual_yardsticks)
        others: dict[str, Learner] = self.variant_learners("table", self.variants) | yardsticks
        for model, (target, alpha) in product([*self.models, *others], self.classes):
            for (layers, power, keys), dim in product(self.forms(model, alpha), self.dims_of(target, alpha)):
                problem = Target(target=target, dim=dim, alpha=alpha, power=power, **testing)
                source = Source(self.name, model, problem, problem.inspect(), places)
                learner = others.get(model) or Regressor.kinds()[model](**keys)
                setup = self.setup(source, model, learner, model in yardsticks)
                curve = {"model": model, "layers": layers, "k": power, "target": target, "dim": dim, "alpha": alpha}
                names = {"problem": problem.name, "variant": form_name(model, layers, power)}
                seeds = self.seeds * (self.variation_seed_factor if target == "variation" else 1)
                for size, seed in product(self.sizes, range(seeds)):
                    yield LearningCell(
                        setup=setup,
                        gamma=0,
                        size=size,
                        seed=seed,
                        curve_name=f"{target}{alpha or ''}_d{dim}",
                        parameters=curve | {"n": size, "seed": seed} | names,
                        plan_group={"model": model, "d": dim},
                        title=f"{names['problem']} ({names['variant']})",
                    )

    def theories(self, cells: list[Any]) -> list[dict[str, Any]]:
        """Each curve's columns, and the slope that it is held against."""
        theories = []
        for cell in {cell.setup: cell for cell in cells if not cell.setup.is_yardstick}.values():
            curve = {column: cell.parameters[column] for column in CURVE}
            theories.append(curve | {"theory": cell.learner.theory(curve["dim"], curve["alpha"], curve["k"])})
        return theories

    def titles(self, cells: list[Any]) -> dict[str, str]:
        """Of each target's panel."""
        targets = {cell.parameters["problem"]: cell.source.problem for cell in cells}
        return {name: target_title(own.dim, own.target, own.alpha, own.power) for name, own in targets.items()}

    def headline(self, tables: Tables) -> list[str]:
        from relurates.studies.regression.sentences import distances_from_floor

        return super().headline(tables) + distances_from_floor(tables["rates"])

    def rate_remarks(self, rates: pd.DataFrame) -> dict[str, Any]:
        from relurates.studies.regression.sentences import floor_remarks

        return floor_remarks(rates)

    @model_validator(mode="before")
    @classmethod
    def has_no_tables(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if values.get("problems"):
            raise ValueError(
                "your own tables belong to the `curve` study. Move `regression.problems` to `curve.problems`, with "
                "their `variants` and other keys, and list `curve` under `studies`. CHANGELOG.md has the steps"
            )
        return {key: value for key, value in values.items() if key != "problems"}

    @model_validator(mode="after")
    def within_the_theorems(self) -> Self:
        if taken := self.variants.keys() & set(self.models):
            raise ValueError(f"`{taken.pop()}` is the name of both a variant and one of `models`")
        if not any(self.dims_of(target, alpha) for target, alpha in self.classes):
            raise ValueError(f"`bumps` needs (⌊α⌋ + 2)^d ≤ {MAX_OVERLAP:,}, so lower `dims` or `alphas`")
        for target, alpha in self.classes:
            for dim in self.dims_of(target, alpha):
                self.check_class_sizes(self.sizes[-1], dim, alpha)
        return self

    def check_class_sizes(self, size: int, dim: int, alpha: float | None) -> None:
        if "shallow" in self.models:
            with limits.for_key("`alphas` and `sizes` for shallow"):
                for power in self.shallow.powers:
                    width = class_sizes.shallow(size, dim, alpha, power)[0]
                    class_sizes.checked_width(self.shallow.scales(alpha)["width_scale"] * width)
        if "norm_constrained" in self.models:
            with limits.for_key("`alphas` and `sizes` for norm_constrained"):
                width = class_sizes.norm_constrained(size, dim, alpha)[0]
                if self.norm_constrained.depths[-1] > 1:
                    class_sizes.checked_width(self.norm_constrained.width_scale * width)
        if "cnn" in self.models:
            with limits.for_key("`alphas` and `sizes` for cnn"):
                class_sizes.cnn_shape(size, dim, alpha, self.cnn.depth_scale, self.cnn.filter_length)
