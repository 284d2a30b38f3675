"""Where a time lies in its day, its week and its year."""

import math
from typing import Any

from relurates.data.encoders.encoder import Encoder


class Cycles(Encoder):
    """A sine and a cosine for each of the three periods."""

    kind: str = "cycles"
    roles = {"date"}
    position = 3

    def transformer(self) -> Any:
        from sklearn.preprocessing import FunctionTransformer

        from relurates.data.encoders.transformers import cycles

        return FunctionTransformer(cycles)

    def input_count(self, column: Any) -> int:
        return 6

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        from keras import ops

        from relurates.data.encoders.transformers import PERIODS

        angles = [ops.mod(columns, period) * (2 * math.pi / period) for period in PERIODS]
        return [ops.where(ops.isnan(columns), 0.0, wave(angle)) for angle in angles for wave in (ops.sin, ops.cos)]


class Seasons(Cycles):
    """The same for a date whose test rows come later. A period counts only if the training rows cover it twice.

    Within less than that, a position in the period is the date's trend in disguise.
    """

    kind: str = "seasons"
    roles = {"season"}

    def transformer(self) -> Any:
        from relurates.data.encoders.transformers import RepeatedCycles

        return RepeatedCycles()

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        waves = super().layers(fitted, columns)
        return [wave * is_used for wave, is_used in zip(waves, fitted.is_used_.astype(float), strict=True)]
