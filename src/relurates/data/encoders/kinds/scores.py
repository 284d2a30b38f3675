"""Numbers and times as standard scores."""

from typing import Any

from relurates.data.encoders.encoder import Encoder


class RobustScores(Encoder):
    """Standard scores from the median and two quantiles, which a few wild values do not move."""

    kind: str = "scores"
    roles = {"number", "date"}
    position = 1

    def transformer(self) -> Any:
        from relurates.data.encoders.transformers import Scores, after, as_floats

        return after(as_floats, Scores())

    def input_count(self, column: Any) -> int:
        return 1

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        import keras
        from keras import ops

        from relurates.data.encoders.transformers import LINEAR_SCORES

        scores = fitted[-1]
        factor = 1 / scores.spread_
        scaled = keras.layers.Rescaling(factor, -scores.centre_ * factor, dtype="float64")(columns)
        scaled = ops.where(ops.isnan(scaled), 0.0, scaled)
        size = ops.maximum(ops.abs(scaled), LINEAR_SCORES)
        return [ops.clip(scaled, -LINEAR_SCORES, LINEAR_SCORES) * (2 - LINEAR_SCORES / size)]
