"""A fitted encoder as Keras layers, so that a saved network takes a table's own columns."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer

from relurates.data.encoders.encoder import Encoder
from relurates.data.encoders.transformers import as_floats, as_text


def model_inputs(features: pd.DataFrame) -> np.ndarray | dict[str, np.ndarray]:
    """A table's features as its saved network takes them.

    Args:
        features: Rows as `load_table` gives them.

    Returns:
        For a table of numbers, one array (n, d). For any other, a dict of arrays (n, 1) by column: numbers, seconds
        since 1970, or text.
    """
    if all(map(pd.api.types.is_numeric_dtype, features.dtypes)):
        return as_floats(features)
    is_text = {name: features[name].dtype.kind not in "fiuM" for name in features}
    return {input_name(name): (as_text if is_text[name] else as_floats)(features[[name]]) for name in features}


def input_name(column: str) -> str:
    """Keras allows no slash in one."""
    return column.replace("/", "∕")


def with_encoder(model: Any, encoder: ColumnTransformer) -> Any:
    """A Keras model that encodes its inputs, and then calls `model`."""
    import keras
    from keras import ops

    blocks = {kind: names for kind, _, names in encoder.transformers_}
    # In float64, since a column can vary by far less than its size, as a time stamp does.
    if blocks.keys() & {"categories", "cycles", "seasons"}:
        text = blocks.get("categories", ())
        types = {name: "string" if name in text else "float64" for name in encoder.feature_names_in_}
        columns = {name: keras.Input((1,), dtype=dtype, name=input_name(name)) for name, dtype in types.items()}
        inputs = {input_name(name): tensor for name, tensor in columns.items()}
        taken = {kind: ops.concatenate([columns[name] for name in names], 1) for kind, names in blocks.items()}
    else:
        inputs = keras.Input((encoder.n_features_in_,), dtype="float64")
        taken = dict.fromkeys(blocks, inputs)

    outputs = [output for kind in blocks for output in Encoder.kinds()[kind]().layers(encoder[kind], taken[kind])]
    encoded = ops.concatenate([ops.cast(output, "float32") for output in outputs], 1)
    if len(model.input_shape) > 2:
        encoded = keras.layers.Reshape(model.input_shape[1:])(encoded)
    return keras.Model(inputs, model(encoded))
