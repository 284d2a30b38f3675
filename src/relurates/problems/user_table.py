"""What a user's table is as a problem, whether its label holds classes or numbers. pandas is imported on use."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from relurates.base.digests import file_digest
from relurates.base.errors import InputError
from relurates.base.seeding import generator
from relurates.base.settings import Axis, Fraction, Whole
from relurates.problems.data_file import DataFile
from relurates.problems.pool import Pool
from relurates.problems.problem import NATURAL_EXPONENT, Facts, Problem, Workload
from relurates.problems.split import hold_out_groups
from relurates.tabular.keys import TableKeys

if TYPE_CHECKING:
    from relurates.tabular.loading import LoadedTable

MIN_ROWS = 20
MAX_ENCODED_VALUES = 2 * 10**8

_latest: dict[tuple, "LoadedTable"] = {}


def load_once(keys: TableKeys, regression: bool | None) -> "LoadedTable":
    """The latest table is kept, so a job reads it once for all of its seeds."""
    from relurates.tabular.loading import load

    contents = keys.model_dump_json(include=set(TableKeys.model_fields)), file_digest(keys.path)
    if (contents, regression) not in _latest:
        _latest.clear()
        table = load(keys, regression)
        _latest[contents, table.is_regression] = table
        return table
    return _latest[contents, regression]


class UserTable(TableKeys, Problem):
    is_table = True
    is_regression: ClassVar[bool]

    sizes: Axis[Annotated[Whole, Field(ge=1, le=10**9)]] | None = None
    """Training sizes n. Unset, six to nine sizes up to all the rows that are not held out."""
    seeds: Annotated[Whole, Field(ge=1, le=10_000)] | None = None
    """Number of repeats, each with its own split. Unset, 3 with `sizes`, or else 3 to 10 by the table's length."""
    test_fraction: Fraction = 0.4
    """Share of the rows that is held out. With classes, each gives the same share."""

    @abstractmethod
    def training_side(self, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The points that samples are drawn from, given the encoded training rows."""

    def files(self, downloads: Path) -> list[DataFile]:
        return [DataFile.read(self.path, "path")]

    def load(self) -> "LoadedTable":
        return load_once(self, self.is_regression)

    def split(self, seed: int) -> tuple["LoadedTable", np.ndarray, np.random.Generator]:
        """The table, which of its rows this seed holds out, and the random stream as the split leaves it."""
        table = self.load()
        rng = generator("split", seed)
        strata = np.zeros(len(table.labels), int) if self.is_regression else table.labels.cat.codes.to_numpy()
        return table, hold_out_groups(strata, table.groups, self.test_fraction, rng), rng

    def inspect(self) -> Facts:
        from relurates.tabular.facts import describe

        facts = describe(self.load())
        if (distinct := facts["rows"] - facts["copies"]) < MIN_ROWS:
            raise InputError(f"{self.path}: too few rows: it has {distinct} apart from copies, and needs {MIN_ROWS}")
        if facts["rows"] * facts["inputs"] > MAX_ENCODED_VALUES:
            raise InputError(
                f"{self.path}: {facts['rows']:,} rows of {facts['inputs']:,} encoded inputs exceed the limit of "
                f"{MAX_ENCODED_VALUES:,} values. List some columns of categories under `ignore`."
            )
        counts = facts["classes"].values() or [facts["rows"]]
        held_out = sum(min(count - 1, round(self.test_fraction * count)) for count in counts)
        if not held_out:
            raise InputError(f"{self.path}: `test_fraction` {self.test_fraction:g} holds out no row")
        return facts | {"training_rows": facts["rows"] - held_out}

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        chosen = {"sizes": self.sizes or default_sizes(facts["training_rows"])}
        seeds = self.seeds or (3 if self.sizes else default_seeds(facts["rows"]))
        return self.model_copy(update=chosen | {"seeds": seeds})

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        return Workload(
            size=size,
            dim=facts["inputs"],
            live_inputs=facts["inputs"],
            test_points=2 * (facts["rows"] - facts["training_rows"]),
            pool_bytes=facts["rows"] * (30 + 4 * facts["inputs"]),
            classes=len(facts["classes"]),
            margin_exponent=gamma or NATURAL_EXPONENT,
        )

    def draw_pool(self, files: Sequence[DataFile], seed: int) -> Pool:
        from relurates.tabular.encoding import make_encoder

        table, held_out, rng = self.split(seed)
        y = table.labels.to_numpy() if self.is_regression else class_numbers(table.labels)
        encoder = make_encoder(table.features)
        train_x = encoder.fit_transform(table.features[~held_out]).astype(np.float32)
        test_x = encoder.transform(table.features[held_out]).astype(np.float32)
        train_x, train_y = self.training_side(train_x, y[~held_out], rng)
        return Pool(np.concatenate([train_x, test_x]), np.concatenate([train_y, y[held_out]]), None, len(train_y))

    def encoder(self, seed: int) -> Any:
        from relurates.tabular.encoding import make_encoder

        table, held_out, _ = self.split(seed)
        return make_encoder(table.features).fit(table.features[~held_out])


def class_numbers(labels: Any) -> np.ndarray:
    """Two classes are False and True, as in every other problem."""
    return labels.cat.codes.to_numpy().astype(bool if len(labels.cat.categories) == 2 else np.int16)


def default_sizes(rows: int) -> list[int]:
    """Evenly spaced on a log axis, and rounded to two digits below the largest."""
    smallest = max(min(20, rows / 4), rows / 256)
    count = min(9, max(6, 1 + round(math.log2(rows / smallest))))
    rounded = {int(float(f"{size:.2g}")) for size in np.geomspace(smallest, rows, count)[:-1]}
    return sorted({max(1, size) for size in rounded} | {rows})


def default_seeds(rows: int) -> int:
    """A short table's splits differ more, and cost less."""
    if rows <= 2_000:
        return 10
    return 5 if rows <= 200_000 else 3
