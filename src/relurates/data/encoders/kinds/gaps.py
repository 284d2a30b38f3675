"""Which numbers and times are missing."""

from typing import Any

from relurates.data.encoders.encoder import Encoder


class Gaps(Encoder):
    """A flag for each column that has a missing value among the training rows."""

    kind: str = "gaps"
    roles = {"number", "date", "season"}
    position = 2

    def transformer(self) -> Any:
        from sklearn.impute import MissingIndicator

        from relurates.data.encoders.transformers import after, as_floats

        return after(as_floats, MissingIndicator(error_on_new=False))

    def input_count(self, column: Any) -> int:
        return int(column.hasnans)

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        from keras import ops

        flagged = fitted[-1].features_.tolist()
        return [ops.take(ops.isnan(columns), flagged, axis=1)] if flagged else []
