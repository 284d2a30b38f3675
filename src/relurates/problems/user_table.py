"""What a user's table is as a problem, in whichever study. pandas is imported on use."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from relurates.base.errors import InputError, Key
from relurates.base.seeding import generator
from relurates.base.settings import Axis, Fraction, Whole
from relurates.data.encoders.encoder import table_transformer
from relurates.data.encoders.kinds.media import COMPONENTS, MEDIA, PIXEL_COMPONENTS, PIXELS, check_medium, model_for
from relurates.data.splits.kinds.time import ORIGINS
from relurates.data.splits.split import Split
from relurates.data.tabular.keys import TableKeys
from relurates.data.vectors.pretrained import Pretrained
from relurates.problems.data_file import DataFile
from relurates.problems.pool import Pool
from relurates.problems.problem import NATURAL_EXPONENT, Facts, Problem, Workload

if TYPE_CHECKING:
    import pandas as pd

    from relurates.data.tabular.table import LoadedTable

MIN_ROWS = 20
MAX_ENCODED_VALUES = 2 * 10**8
FOLDER_LABEL = "class"

ModelName = Annotated[
    str, BeforeValidator(lambda name: str(name) if isinstance(name, Path) else name), Field(min_length=1)
]


class UserTable(TableKeys, Problem):
    """A seed's pool is the table, split and encoded."""

    usual_protocol = "table"
    usual_yardsticks = ("constant", "linear", "boosting")
    # The keys that say how to read the file count only through the table that they give.
    file_keys = {*TableKeys.model_fields, "task"} - {"split"}

    sizes: Axis[Annotated[Whole, Field(ge=1, le=10**9)]] | None = None
    """Training sizes n. Unset, six to nine sizes up to all the rows that are not held out."""
    seeds: Annotated[Whole, Field(ge=1, le=10_000)] | None = None
    """Number of repeats, each with its own split. Unset, 3 with `sizes`, or else 3 to 10 by the table's length."""
    test_fraction: Fraction = 0.4
    """Share of the rows that is held out. With classes, each gives the same share."""
    encoder: ModelName | None = None
    """A [pretrained model](../docs/text-and-images.md#pretrained-models) for its text or images, or `pixels`."""

    @model_validator(mode="before")
    @classmethod
    def name_folders_label(cls, values: Any) -> Any:
        """A folder's classes are its subfolders, so their column needs no name."""
        return {"label": FOLDER_LABEL} | dict(values) if is_folder(values) else values

    @property
    def is_regression(self) -> bool | None:
        """None if the label's values decide."""
        return False

    @property
    def splitter(self) -> Split:
        """Of the problem `with_facts`."""
        return Split.kinds()[str(self.split)]()

    def counts_subjects(self, facts: Facts) -> bool:
        """Whether a size n is a number of subjects, and not of rows."""
        return False

    def largest_size(self, facts: Facts) -> int:
        return facts["training_rows"]

    def held_out_share(self, table: LoadedTable) -> float:
        """What its split is asked to hold out."""
        return self.test_fraction

    def files(self, downloads: Path) -> list[DataFile]:
        """Images are not among them. They count through the table that they give."""
        paths = {key: path for key in ("path", "test") if (path := getattr(self, key))}
        return [DataFile.read(path, key) for key, path in paths.items() if not path.is_dir()]

    def read_table(self, frames: Mapping[str, pd.DataFrame] | None = None) -> LoadedTable:
        from relurates.data.tabular.loading import load

        return load(self, self.is_regression, frames)

    def inspect(self, table: LoadedTable | None = None) -> Facts:
        from relurates.data.tabular.facts import describe

        table = table or self.read_table()
        facts = describe(table)
        if (distinct := facts["rows"] - facts["copies"]) < MIN_ROWS:
            raise InputError(f"{self.path}: too few rows: it has {distinct} apart from copies, and needs {MIN_ROWS}")
        if facts["rows"] * facts["inputs"] > MAX_ENCODED_VALUES:
            raise InputError(
                f"{self.path}: {facts['rows']:,} rows of {facts['inputs']:,} encoded inputs exceed the limit of "
                f"{MAX_ENCODED_VALUES:,} values. List some columns of categories under ",
                *(Key("ignore"), "."),
            )
        if self.group and (shared := (facts["given_test"] or {}).get("of_known_subjects")):
            cause = f"{self.test}: {shared:,} of its rows belong to subjects that {self.path} has too. "
            raise InputError(cause, "Remove those from one of the files, or leave ", Key("group"), " out.")
        return facts | self.inspect_split(table)

    def inspect_split(self, table: LoadedTable) -> Facts:
        splitter = Split.kinds()[table.structure.split]()
        if self.test and len(np.unique(table.is_test)) < 2:
            raise InputError(f"{self.path if table.is_test.any() else self.test}: none of its rows can be used")
        sides = splitter.sides(table, self.held_out_share(table), 0)
        training_rows = splitter.training_rows(table, self.held_out_share(table))
        if training_rows == len(table.labels):
            unit = f"none of the {table.units.max() + 1} subjects" if splitter.kind == "group" else "no row"
            raise InputError(f"{self.path}: ", Key("test_fraction"), f" {self.test_fraction:g} holds out {unit}")
        units = splitter.units(table, sides.train[:training_rows], self.held_out_share(table))
        largest = splitter.largest_size(units)
        return {"training_rows": training_rows, "largest_size": largest, "test_rows": len(sides.test)}

    def with_facts(self, facts: Facts, needs_exponent: bool = False) -> Self:
        """It then names its split, which no job has to look for again."""
        self.check_encoder(facts)
        split = facts["structure"]["split"]
        seeds = self.seeds or (3 if self.sizes else default_seeds(facts["rows"]))
        if split == "time" and not self.test:
            seeds = min(self.seeds or ORIGINS, ORIGINS)
        chosen = {"split": split, "sizes": self.sizes or default_sizes(self.largest_size(facts)), "seeds": seeds}
        if column := facts["structure"]["column"]:
            chosen[split] = column
        return self.model_copy(update=chosen)

    def check_encoder(self, facts: Facts) -> None:
        if self.encoder and not any(column["role"] in MEDIA for column in facts["columns"]):
            advice = (". Name such a column with ", Key("text"), " or ", Key("images"), ".")
            raise InputError(Key("encoder"), f" is for text or images, and {self.path} has neither", *advice)
        if facts["rows"] * self.input_count(facts) > MAX_ENCODED_VALUES:
            excess = f"{facts['rows']:,} rows of {self.input_count(facts):,} inputs"
            raise InputError(Key("encoder"), f" gives {excess}, and the limit is {MAX_ENCODED_VALUES:,} values.")

    def input_count(self, facts: Facts) -> int:
        """At most. An `encoder` gives an image more inputs than the facts allow for."""
        images = sum(column["role"] == "image" for column in facts["columns"])
        each = 3 * 32**2 if self.encoder == PIXELS else COMPONENTS
        return facts["inputs"] + (images * (each - PIXEL_COMPONENTS) if self.encoder else 0)

    def yardsticks_for(self, facts: Facts) -> tuple[str, ...]:
        """Trees are slow on hundreds of components, and do worse there than a linear model."""
        return ("constant", "linear") if has_only_media(facts) else self.usual_yardsticks

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        inputs = self.input_count(facts)
        return Workload(
            size=size,
            dim=inputs,
            live_inputs=inputs,
            test_points=2 * (facts["rows"] - facts["training_rows"]),
            pool_bytes=facts["rows"] * (30 + 4 * inputs),
            classes=len(facts["classes"]),
            margin_exponent=gamma or NATURAL_EXPONENT,
        )

    def draw_pool(self, table: LoadedTable, seed: int) -> Pool:
        sides = self.splitter.sides(table, self.held_out_share(table), seed)
        y = table.labels.to_numpy() if table.is_regression else class_numbers(table.labels)
        encoder = self.new_encoder(table)
        train_x = encoder.fit_transform(table.features.iloc[sides.train]).astype(np.float32)
        test_rows = table.features.iloc[sides.test]
        test_x = encoder.transform(test_rows).astype(np.float32) if len(test_rows) else train_x[:0]
        train_x, train_y = self.training_side(train_x, y[sides.train], generator("pool", seed))
        made_up = np.full(len(train_y) - len(sides.train), -1)
        units = self.splitter.units(table, sides.train, self.held_out_share(table))
        clusters = np.unique(self.splitter.clusters(table, sides.test), return_inverse=True)[1]
        return Pool(
            x=np.concatenate([train_x, test_x]),
            label=np.concatenate([train_y, y[sides.test]]),
            distance=None,
            train=len(train_y),
            row=np.concatenate([sides.train, made_up, sides.test]),
            cluster=np.concatenate([units, made_up, clusters]),
        )

    def training_side(self, x: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The points that samples are drawn from. The encoded training rows come first among them."""
        return x, y

    def fitted_encoder(self, table: LoadedTable, seed: int) -> Any:
        """The fitted transformer from the table's rows to this seed's points."""
        sides = self.splitter.sides(table, self.held_out_share(table), seed)
        return self.new_encoder(table).fit(table.features.iloc[sides.train])

    def new_encoder(self, table: LoadedTable) -> Any:
        self.embed(table)
        return table_transformer({name: table.roles[name] for name in table.features}, self.encoder)

    def embed(self, table: LoadedTable) -> None:
        """Put all rows' embeddings into the cache, under one progress bar."""
        if not self.encoder:
            return
        check_medium(self.encoder, set(table.roles.values()))
        for name in table.media:
            if model := model_for(table.roles[name], self.encoder):
                Pretrained(model).embeddings(list(table.features[name].dropna()))


def is_folder(values: Any) -> bool:
    """Whether these keys of a table name a folder of images."""
    path = values.get("path") if isinstance(values, Mapping) else None
    return isinstance(path, str | Path) and Path(path).expanduser().is_dir()


def has_only_media(facts: Facts) -> bool:
    return sum(column["role"] in MEDIA for column in facts["columns"]) == facts["dim"]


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
