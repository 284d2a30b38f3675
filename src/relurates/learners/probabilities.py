"""A classifier's outputs as the probability of each class."""

import numpy as np
import scipy  # loads each submodule on first use


def from_logits(logits: np.ndarray) -> np.ndarray:
    """Probabilities (n, classes) from logits (n, classes), or from those (n,) of the second of two classes."""
    logits = np.asarray(logits, float)
    if logits.ndim == 2:
        return scipy.special.softmax(logits, axis=1)
    return scipy.special.expit(np.column_stack([-logits, logits]))


def from_shares(outputs: np.ndarray) -> np.ndarray:
    """Probabilities (n, classes) from outputs (n, classes) that were fitted to 0 and 1, and may overshoot."""
    shares = np.clip(outputs.astype(float), np.finfo(float).tiny, 1)
    return shares / shares.sum(axis=1, keepdims=True)
