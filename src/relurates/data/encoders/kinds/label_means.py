"""Categories of many values, by what the label is for each."""

from typing import Any

from relurates.data.encoders.encoder import Encoder

MOST_ENCODED_CLASSES = 10


class TargetEncoding(Encoder):
    """Each value's mean label, drawn toward the overall mean if the value is rare. It adds to the one-hot inputs.

    It is fitted anew for each sample, so that a size n stands for no more than n labels.
    """

    kind: str = "label_means"
    roles = {"many"}
    position = 5

    def transformer(self) -> Any:
        from relurates.data.encoders.transformers import after, as_text

        return after(as_text, self.of_codes())

    def of_codes(self) -> Any:
        """The same transformer for values that are numbered, as a pool holds them."""
        from relurates.data.encoders.transformers import LabelMeans

        return LabelMeans(MOST_ENCODED_CLASSES)

    def input_count(self, column: Any) -> int:
        return MOST_ENCODED_CLASSES

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        """Keras numbers an unknown value 0."""
        import keras
        import numpy as np
        from keras import ops

        blocks = []
        for encoder in fitted[-1].encoders_:
            for index, (values, means) in enumerate(zip(encoder.categories_, encoder.encodings_, strict=True)):
                lookup = keras.layers.StringLookup(vocabulary=list(values), mask_token=None)
                table = np.append(encoder.target_mean_, means)[:, None]
                embedding = keras.layers.Embedding(len(table), 1, weights=[table], trainable=False)
                blocks.append(embedding(lookup(ops.take(columns, [index], axis=1)))[:, 0])
        return blocks
