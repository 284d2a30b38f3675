"""From labelled points to a training and a test side (margin paper, §2.1.1)."""

import numpy as np

from relurates.base.errors import InputError

# SMOTE interpolates towards one of five neighbours of the same class.
MIN_CLASS_SIZE = 6


def hold_out(label: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """Mark this `fraction` of each of two classes, leaving enough on both sides for SMOTE."""
    held_out = np.zeros(len(label), bool)
    for members in (np.flatnonzero(~label), np.flatnonzero(label)):
        count = round(fraction * len(members))
        if min(count, len(members) - count) < MIN_CLASS_SIZE:
            raise InputError(
                f"too few rows: a class of {len(members)} splits into {len(members) - count} for training and "
                f"{count} for testing, and each side needs {MIN_CLASS_SIZE}"
            )
        held_out[rng.choice(members, count, replace=False)] = True
    return held_out
