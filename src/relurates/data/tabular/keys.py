"""What a user says about the columns and rows of their table."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from relurates.base.settings import UserFile, Whole, as_list
from relurates.data.reading.layout import ColumnName, Layout
from relurates.data.splits.split import Split

Names = Annotated[list[ColumnName], BeforeValidator(as_list)]


def all_different(classes: tuple) -> tuple:
    if len(set(classes)) < len(classes):
        raise ValueError("should be different classes")
    return classes


Classes = Annotated[tuple[str | float | bool, ...], Field(min_length=2), AfterValidator(all_different)]


class TableKeys(Layout):
    """Which columns and rows of a file to use, and how its values are written."""

    classes: Classes | None = None
    """The labels to keep, in the order in which they are numbered. Unset, all of them."""
    ignore: Names = []
    """Columns that are not features."""
    keep: Names = []
    """Columns to use as they are, although they look like ids, codes or dates, or hold a value like -999."""
    categories: Names = []
    """Columns whose values are names, to be read as they are written."""
    text: Names = []
    """Columns of [free text](../docs/text-and-images.md). Unset, those whose values are mostly sentences."""
    images: Names = []
    """Columns of paths to images. Unset, those whose values mostly end as images do, such as in `.png`."""
    missing: Names = []
    """Further ways in which the file writes a missing value, such as `-9999`."""
    missing_codes: Names = []
    """Columns in which a value such as 99, far from all others, stands for a missing one."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of a text file, for when its numbers leave that open."""
    day_first: bool | None = None
    """Whether 01/02/2024 is in February, for when a column's dates leave that open."""
    last_year: Annotated[Whole, Field(ge=1000, le=9000)] | None = None
    """The latest year that two digits may stand for. Unset, this year for a birth, and otherwise 20 years ahead."""
    group: ColumnName | None = None
    """The column that names each row's [subject](../docs/splits.md#subjects). Unset, an id that repeats."""
    time: ColumnName | None = None
    """The column of each row's [time](../docs/splits.md#time), to train on the past and test on what follows."""
    test: UserFile | None = None
    """A file with the same columns, whose rows are [the test set](../docs/splits.md#your-own-test-set)."""
    split: Annotated[str, AfterValidator(Split.known_kind)] | None = None
    """`random`, `group`, `time` or `stretches`. Unset, [the table decides](../docs/splits.md#the-default)."""

    @model_validator(mode="after")
    def has_one_split(self) -> Self:
        if self.group and self.time:
            raise ValueError("choose `group` for the error on new subjects, or `time` for that on later rows")
        for key in ("group", "time"):
            if getattr(self, key) and self.split not in (None, key):
                raise ValueError(f"`{key}` has no effect under the split `{self.split}`. Leave one of them out")
        return self
