"""A user's own rows as they are, whatever their label."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field

from relurates.base.errors import InputError, Key, Place
from relurates.base.settings import Fraction
from relurates.data.encoders.kinds.label_means import MOST_ENCODED_CLASSES
from relurates.measures.measure import Measure
from relurates.problems.pool import Pool
from relurates.problems.problem import Facts, Workload
from relurates.problems.table_rows import TableRows
from relurates.problems.user_table import UserTable

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable

# Errors cannot show learning if one class has this share of the rows, and a quick forest keeps so much of its error.
COMMON_SHARE = 0.8
KEPT_ERROR = 0.8


class CurveTable(UserTable):
    """Your own rows, labelled with classes or with numbers."""

    grid_keys = {*UserTable.grid_keys, "measure"}
    testing_keys = {"smote", "smote_factor"}

    kind: Literal["table"] = "table"
    """The only kind, so it may be left out."""
    task: Literal["classification", "regression"] | None = None
    """Unset, [the label's values decide](../docs/tables.md#the-label)."""
    measure: Annotated[str, AfterValidator(Measure.known_kind)] | None = None
    """[What is measured](../docs/measures.md). Unset, `error` or `mse`, and `auc` for an outcome that is rare."""
    test_fraction: Fraction = 0.2
    """Share of the rows or subjects that is held out."""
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

    @property
    def chosen_measure(self) -> Measure:
        return Measure.kinds()[str(self.measure)]()

    @property
    def stored_measure(self) -> Measure:
        """The one in a cell's file. Any other is worked out from the predictions beside it."""
        if self.chosen_measure.balances_classes:
            return Measure.kinds()["balanced"]()
        return Measure.kinds()["mse" if self.chosen_measure.needs == "numbers" else "error"]()

    def counts_subjects(self, facts: Facts) -> bool:
        return facts["subjects"] is not None

    def largest_size(self, facts: Facts) -> int:
        return facts["largest_size"]

    def inspect(self, table: LoadedTable | None = None) -> Facts:
        from relurates.data.tabular.dependence import error_over_constant

        table = table or self.read_table()
        facts = super().inspect(table)
        has_common_class = max(facts["classes"].values(), default=0) >= COMMON_SHARE * facts["rows"]
        is_hard = has_common_class and error_over_constant(table) > KEPT_ERROR
        return facts | {"constant_is_hard": is_hard}

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        usual = "auc" if facts["constant_is_hard"] else "error" if facts["classes"] else "mse"
        resolved = super().with_facts(facts).model_copy(update={"measure": self.measure or usual})
        resolved.check_measure(len(facts["classes"]))
        if self.smote and not facts["classes"]:
            raise InputError(Key("smote"), " is for classification, and this is a regression.")
        if self.counts_subjects(facts) and min(resolved.sizes or ()) > facts["largest_size"]:
            counted = f"these count the subjects of {resolved.group!r}, and {facts['largest_size']:,} are there"
            raise InputError(Place(("sizes",)), f"{counted} to train on. For rows, set ", Key("split", "random"), ".")
        return resolved

    def check_measure(self, classes: int) -> None:
        measure = self.chosen_measure
        if (measure.needs == "numbers") == bool(classes):
            held, other = ("classes", "regression") if classes else ("numbers", "classification")
            reason = f"`{measure.kind}` is for {other}, and the label holds {held}. Choose another, or set "
            raise InputError(Place(("measure",)), reason, Key("task", other), ".")
        if classes > measure.most_classes:
            reason = f"`{measure.kind}` is for {measure.most_classes} classes, and the label has {classes}. "
            raise InputError(Place(("measure",)), reason, "Choose another, or pick some with ", Key("classes"), ".")

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        if self.counts_subjects(facts):
            size = round(size * facts["rows"] / facts["subjects"])
        workload = super().workload(facts, size, gamma)
        inputs = workload.dim + len(facts["many_valued"]) * min(MOST_ENCODED_CLASSES, max(1, workload.classes))
        return replace(workload, dim=inputs, live_inputs=inputs)

    def draw_pool(self, table: LoadedTable, seed: int) -> Pool:
        pool = super().draw_pool(table, seed)
        if not table.many_valued:
            return pool
        codes = np.column_stack(
            [table.features[name].factorize(use_na_sentinel=False)[0] for name in table.many_valued]
        )
        return replace(pool, codes=codes[pool.row])

    def population(
        self, folder: Path, seed: int, gamma: float, table: Callable[[], LoadedTable] | None = None
    ) -> TableRows:
        """`table` gives the loaded table, for a learner that takes its raw columns."""
        return TableRows(self, self.load_pool(folder, seed), seed, table)
