"""The margin filter: a point survives γ with probability min(1, (distance/c)^γ)."""

import numpy as np

from relurates.base.seeding import generator

PROXY_RADIUS = 0.5  # the c of a proxy distance, which is never larger


def draw_filter(distance: np.ndarray, radius: float, seed: int) -> np.ndarray:
    """Each point gets one random number, which decides the largest γ that it survives.

    Returns records of `distance`, `closeness`, which is min(1, distance/c), and that γ as `survives_to`.
    """
    records = np.empty(len(distance), [("distance", "f4"), ("closeness", "f4"), ("survives_to", "f4")])
    closeness = np.minimum(1, distance / radius) if radius else np.ones(len(distance))
    draw = generator("filter", seed).random(len(distance))
    with np.errstate(divide="ignore"):  # draw < closeness^γ exactly when γ < log(draw) / log(closeness)
        records["survives_to"] = np.abs(np.log(draw) / np.log(closeness))
    records["distance"] = distance
    records["closeness"] = closeness
    return records
