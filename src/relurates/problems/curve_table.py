"""A user's own rows as they are, whatever their label."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field

from relurates.base.errors import InputError, Key, Place
from relurates.base.seeding import generator
from relurates.measures.measure import Measure
from relurates.problems.held_out import class_count, held_out_rows, measure_on
from relurates.problems.pool import Pool
from relurates.problems.problem import Facts, Population, Predictor, Sample, ShortageError
from relurates.problems.user_table import UserTable


class CurveTable(UserTable):
    """Your own rows, labelled with classes or with numbers."""

    testing_keys = {"measure", "smote", "smote_factor"}

    kind: Literal["table"] = "table"
    """The only kind, so it may be left out."""
    task: Literal["classification", "regression"] | None = None
    """Unset, [the label's values decide](../docs/tables.md#the-label)."""
    measure: Annotated[str, AfterValidator(Measure.known_kind)] | None = None
    """[What is measured](../docs/tables.md#measures). Unset, `error` for classes and `mse` for numbers."""
    smote: bool = False
    """Grow each class of each sample with SMOTE."""
    smote_factor: Annotated[float, Field(ge=1, le=100)] = 1.95
    """With `smote`, every class grows to this multiple of the largest one."""

    @property
    def title(self) -> str:
        return "curve table"

    @property
    def is_regression(self) -> bool | None:
        return None if self.task is None else self.task == "regression"

    @property
    def stages(self) -> tuple[str, ...]:
        return ("pool",)

    def chosen_measure(self, classes: int) -> Measure:
        return Measure.kinds()[self.measure or ("error" if classes else "mse")]()

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        classes = len(facts["classes"])
        measure = self.chosen_measure(classes)
        if (measure.needs == "numbers") == bool(classes):
            held, other = ("classes", "regression") if classes else ("numbers", "classification")
            reason = f"`{measure.kind}` is for {other}, and the label holds {held}. Choose another, or set "
            raise InputError(Place(("measure",)), reason, Key("task", other), ".")
        if self.smote and not classes:
            raise InputError(Key("smote"), " is for classification, and this is a regression.")
        return super().with_facts(facts).model_copy(update={"measure": measure.kind})

    def population(self, folder: Path, seed: int, gamma: float) -> "TableRows":
        return TableRows(self, self.load_pool(folder, seed), seed)


class TableRows(Population):
    """One seed's split. A sample is a choice of its training rows."""

    def __init__(self, problem: CurveTable, pool: Pool, seed: int) -> None:
        self.problem = problem
        self.pool = pool
        self.seed = seed
        self.classes = class_count(pool)
        self.own_measure = problem.chosen_measure(self.classes)
        self.needs_probabilities = self.own_measure.needs == "probabilities"
        self.test = held_out_rows(pool)

    def check_size(self, size: int) -> None:
        if size > self.pool.train:
            raise ShortageError(f"only {self.pool.train} rows are not held out")
        if not len(self.test.labels):
            raise ShortageError("no row could be held out without its copies")
        if size < 2 and not self.classes:
            raise ShortageError("a regression needs at least 2 rows")

    def sample(self, size: int) -> Sample:
        axes = (0, size, self.seed)
        rng = generator("sample", *axes)
        chosen = self.problem.splitter.sample(self.pool.train, size, rng)
        sample = Sample(
            x=self.pool.points(chosen),
            y=self.pool.label[chosen],
            seed=self.seed,
            axes=axes,
            classes=self.classes,
            is_standardised=True,
            is_balanced=self.own_measure.balances_classes,
            rows=None if self.pool.row is None else self.pool.row[chosen],
        )
        return grown(sample, self.problem.smote_factor, rng) if self.problem.smote else sample

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        return measure_on(self.pool, self.test, self.own_measure, predict, sample)


def grown(sample: Sample, factor: float, rng: np.random.Generator) -> Sample:
    """SMOTE sees the sample alone, so n still counts the rows that were labelled. A point that it makes is row -1."""
    from relurates.problems.smote import oversample_small

    x, y = oversample_small(sample.x, sample.y, factor, rng)
    rows = np.full(len(y), -1)
    rows[: len(sample.y)] = sample.rows
    order = rng.permutation(len(y))
    return sample.but(x=x[order], y=y[order], rows=rows[order])
