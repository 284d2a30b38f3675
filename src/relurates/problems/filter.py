"""The margin filter: a point survives γ with probability min(1, (distance/c)^γ)."""

import numpy as np

from relurates.seeding import generator

PROXY_RADIUS = 0.5  # the c of a proxy distance, which is never larger


def draw_filter(distance: np.ndarray, radius: float, seed: int) -> np.ndarray:
    """Toss each point's coin once for all γ. Returns records of three fields:

    `distance`; `closeness`, min(1, distance/c); and `survives_to`, the largest γ that the point survives.
    """
    records = np.empty(len(distance), [("distance", "f4"), ("closeness", "f4"), ("survives_to", "f4")])
    closeness = np.minimum(1, distance / radius) if radius else np.ones(len(distance))
    lot = generator("filter", seed).random(len(distance))
    with np.errstate(divide="ignore"):  # lot < closeness^γ exactly when γ < log(lot) / log(closeness)
        records["survives_to"] = np.abs(np.log(lot) / np.log(closeness))
    records["distance"], records["closeness"] = distance, closeness
    return records
