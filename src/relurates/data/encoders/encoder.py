"""The contract of an encoder: from the columns of some roles to numbers. Libraries are imported on use."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar

from relurates.base.settings import Section

if TYPE_CHECKING:
    import pandas as pd


class Encoder(Section, ABC):
    """One block of a learner's inputs. It is fitted anew for each split, on the training rows only."""

    kinds_package = "relurates.data.encoders.kinds"
    # Of the columns that it takes: number, date, season, category, text, image, or many for a category of many values.
    roles: ClassVar[set[str]]
    position: ClassVar[int]  # of its block among the others

    kind: str
    model: str | None = None  # the table's `encoder`, for those that can use a pretrained model

    @abstractmethod
    def transformer(self) -> Any:
        """A scikit-learn transformer of a frame of its columns, not yet fitted."""

    @abstractmethod
    def input_count(self, column: pd.Series) -> int:
        """At most how many inputs it makes of a column."""

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        """The `fitted` transformer's outputs as Keras tensors, from the tensor (n, columns), for saved networks."""
        raise NotImplementedError(f"Keras cannot encode {self.kind}")


def encoders_for(roles: Iterable[str], model: str | None = None) -> list[Encoder]:
    """Those that a table with columns of these roles needs, in the order of their blocks."""
    present = set(roles)
    encoders = [kind(model=model) for kind in Encoder.kinds().values() if kind.roles & present]
    return sorted(encoders, key=lambda encoder: (encoder.position, encoder.kind))


def input_count(column: pd.Series, role: str) -> int:
    return sum(encoder.input_count(column) for encoder in encoders_for([role]))


def table_transformer(roles: Mapping[str, str], model: str | None = None) -> Any:
    """A transformer of frames whose columns have these roles, not yet fitted."""
    from sklearn.compose import ColumnTransformer

    blocks = []
    for encoder in encoders_for(roles.values(), model):
        columns = [name for name, role in roles.items() if role in encoder.roles]
        blocks.append((encoder.kind, encoder.transformer(), columns))
    return ColumnTransformer(blocks)


def joined(first: Any, second: Any, example: pd.DataFrame) -> Any:
    """One transformer with the blocks of two that are fitted. `example` is any rows of the table."""
    from sklearn.compose import ColumnTransformer
    from sklearn.frozen import FrozenEstimator

    blocks = [block for own in (first, second) for block in own.transformers_ if block[0] != "remainder"]
    return ColumnTransformer([(kind, FrozenEstimator(fitted), names) for kind, fitted, names in blocks]).fit(example)
