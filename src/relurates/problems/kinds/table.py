"""A user's own rows, for measuring their margin."""

from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from relurates.base.errors import InputError, Key
from relurates.base.seeding import generator
from relurates.base.settings import Axis, Positive
from relurates.data.splits.kinds.time import FIRST_OVER_MEAN
from relurates.measures.measure import Measure
from relurates.problems.classification import NATURAL, Gamma
from relurates.problems.dataset import Dataset
from relurates.problems.held_out import class_count, held_out_rows, in_chunks, measured
from relurates.problems.population import FilteredPopulation
from relurates.problems.problem import Facts, Predictor, Sample
from relurates.problems.proxy import Proxy
from relurates.problems.split import MIN_CLASS_SIZE
from relurates.problems.user_table import UserTable, is_folder


class TableProxy(Proxy):
    """Φ0 for a table, whose few features need a larger step than images do."""

    learning_rate: Positive = 1e-4
    """Adam's step size."""


class Table(UserTable, Dataset):
    """Your own rows, labelled with classes. A problem that has a `label` needs no `kind`."""

    kind: str = "table"

    gammas: Axis[Gamma] | None = None  # type: ignore[assignment]
    """Margin exponents γ, for two classes. Unset, the rows are used as they are and no margin is measured."""
    measure: Literal["error", "balanced"] = "error"
    """The risk: the share of rows that are wrong, or the mean of that share over the classes."""
    smote: bool = False
    """Grow each class of the training side with SMOTE."""
    proxy: TableProxy = TableProxy()
    """How Φ0 is trained."""
    _has_proxy: bool = False

    @property
    def data_figures(self) -> tuple[str, ...]:
        return super().data_figures if self._has_proxy else ()

    @property
    def stored_measure(self) -> Measure:
        return Measure.kinds()[self.measure]()

    @classmethod
    def claims(cls, values: Any) -> bool:
        return "label" in values or is_folder(values)

    @property
    def stages(self) -> tuple[str, ...]:
        return super().stages if self._has_proxy else ("pool",)

    def held_out_share(self, table: Any) -> float:
        """Every origin must have each size here, so `test_fraction` is what follows the first, and not the mean."""
        return self.test_fraction / FIRST_OVER_MEAN if table.structure.split == "time" else self.test_fraction

    def inspect(self, table: Any = None) -> Facts:
        facts = super().inspect(table)
        for name, count in facts["classes"].items():
            if self.smote and count - round(self.test_fraction * count) < MIN_CLASS_SIZE:
                raise InputError(
                    Key("smote"), f" needs {MIN_CLASS_SIZE} training rows of each class, and {name!r} has fewer"
                )
        return facts

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        has_two_classes = len(facts["classes"]) == 2
        if any(self.gammas or ()) and not has_two_classes:
            raise InputError(
                f"the margin filter needs two classes, and {self.path} has {len(facts['classes'])}. Leave ",
                *(Key("gammas"), " out, or pick two with ", Key("classes"), "."),
            )
        resolved = super().with_facts(facts).model_copy(update={"gammas": self.gammas or [NATURAL]})
        resolved._has_proxy = has_two_classes and bool(self.gammas or needs_exponent)
        return resolved

    def stage_bytes(self, facts: Facts) -> dict[str, int]:
        if not self.smote:
            return super().stage_bytes(facts)
        counts = facts["classes"].values()
        grown = (1 - self.test_fraction) * self.smote_factor * max(counts) * len(counts)
        return super().stage_bytes(facts | {"rows": int(grown + self.test_fraction * facts["rows"])})

    def training_side(self, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        if not self.smote:
            return x, y
        from relurates.problems.smote import oversample

        return oversample(x, y, self.smote_factor, rng)

    def population(self, folder: Path, seed: int, gamma: float) -> TablePopulation:
        return TablePopulation(self, folder, seed, gamma)


class TablePopulation(FilteredPopulation):
    """Its test rows weigh as much as their chance of surviving the filter."""

    def __init__(self, problem: Table, folder: Path, seed: int, gamma: float) -> None:
        super().__init__(problem, folder, seed, gamma)
        self.own_measure = problem.stored_measure

    def sample(self, size: int) -> Sample:
        is_balanced = self.own_measure.balances_classes
        return super().sample(size).but(classes=class_count(self.pool), is_standardised=True, is_balanced=is_balanced)

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        weights = self.survival(slice(self.first_test, None))
        counted = self.counted_rows(generator("test", self.gamma, self.seed)) - self.first_test
        outputs = in_chunks(predict, self.pool.points(slice(self.first_test, None)))
        test = held_out_rows(self.pool, weights)
        return measured(test, self.own_measure, outputs, in_chunks(predict, sample.x), sample, counted)
