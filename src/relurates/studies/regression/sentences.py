"""What the report says of the estimators' distance from the floor."""

from typing import Any

import pandas as pd

from relurates.curves.wording import joined, two_places
from relurates.studies.regression.models import form_name


def distances_from_floor(rates: pd.DataFrame) -> list[str]:
    """Each estimator's least and largest ratio over the targets that have a floor."""
    bounded = rates.dropna(subset="risk_over_lower_bound").fillna({"layers": 1})
    parts = []
    for (model, layers, power), ratios in bounded.groupby(["model", "layers", "k"])["risk_over_lower_bound"]:
        ends = dict.fromkeys(f"{ratio:.1f}" for ratio in (ratios.min(), ratios.max()))
        parts.append(f"{' to '.join(ends)} for {form_name(model, int(layers), power)}")
    if not parts:
        return []
    return [f"On the bumps targets, mean risk over the floor that no estimator can expect to beat: {joined(parts)}."]


def floor_remarks(rates: pd.DataFrame) -> dict[str, Any]:
    if rates["risk_over_lower_bound"].isna().all():
        return {}
    return {
        "floor's slope": rates["lower_bound_slope"].map(two_places),
        "risk / floor": rates["risk_over_lower_bound"].map(two_places),
    }
