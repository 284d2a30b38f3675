"""Categories, one-hot."""

from typing import Any

from relurates.data.encoders.encoder import Encoder

MAX_CATEGORIES = 64


class OneHot(Encoder):
    """An input for each common value of a column, and one that all rarer values share."""

    kind: str = "categories"
    roles = {"category"}
    position = 4

    def transformer(self) -> Any:
        from sklearn.preprocessing import OneHotEncoder

        from relurates.data.encoders.transformers import after, as_text

        options = {"max_categories": MAX_CATEGORIES, "handle_unknown": "infrequent_if_exist", "sparse_output": False}
        return after(as_text, OneHotEncoder(**options))

    def input_count(self, column: Any) -> int:
        return min(MAX_CATEGORIES, column.nunique(dropna=False))

    def layers(self, fitted: Any, columns: Any) -> list[Any]:
        """Keras puts all other values first. scikit-learn puts them last, and only if some category was rare."""
        import keras
        from keras import ops

        one_hot = fitted[-1]
        blocks = []
        for index, (values, rare) in enumerate(zip(one_hot.categories_, one_hot.infrequent_categories_, strict=True)):
            vocabulary = [value for value in values if rare is None or value not in set(rare)]
            lookup = keras.layers.StringLookup(vocabulary=vocabulary, output_mode="one_hot", mask_token=None)
            order = [*range(1, len(vocabulary) + 1), *([] if rare is None else [0])]
            blocks.append(ops.take(lookup(ops.take(columns, [index], axis=1)), order, axis=1))
        return blocks
