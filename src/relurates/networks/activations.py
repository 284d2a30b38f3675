"""The activations of dense networks, by their names in Keras.

Each is 0 at 0. The trainer relies on that, since it pads layers with units whose weights are zero.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
import scipy  # loads each submodule on first use

Activation = Literal["relu", "leaky_relu", "elu", "gelu", "silu", "tanh"]

ACTIVATIONS: dict[Activation, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda sums: np.maximum(sums, 0),
    "leaky_relu": lambda sums: np.maximum(sums, 0.2 * sums),
    "elu": lambda sums: np.maximum(sums, np.expm1(np.minimum(sums, 0))),
    "gelu": lambda sums: sums * scipy.special.ndtr(sums),
    "silu": lambda sums: sums * scipy.special.expit(sums),
    "tanh": np.tanh,
}
