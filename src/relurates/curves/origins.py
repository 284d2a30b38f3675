"""Whether the origins of a split by time tell one story. If not, the process changes, and a forecast has no ground."""

import numpy as np
import pandas as pd

from relurates.curves.scale import Scale
from relurates.curves.wording import span_of

# Origins disagree if their risks vary this many times as much as their test rows explain, and lie this factor apart.
EXCESS_VARIANCE = 4
LEAST_RATIO = 1.5
# Or if they lie this factor apart, for whatever reason.
WIDEST_RATIO = 3
# A longer history clearly helps or harms an origin if it moves the risk by so many standard errors of a difference.
CLEAR_CHANGE = 2
SHORTER_HISTORY = 1 / 8


def disagreement(curve: pd.DataFrame, scale: Scale) -> str:
    """How one learner's origins, which are its seeds, disagree. It is empty if they do not."""
    risks = curve.pivot(index="seed", columns="n", values="risk")
    variances = curve.pivot(index="seed", columns="n", values="risk_se") ** 2
    largest = risks.columns[-1]
    last = risks[largest]
    is_beyond_chance = last.var() > EXCESS_VARIANCE * variances[largest].mean()
    if last.max() > (LEAST_RATIO if is_beyond_chance else WIDEST_RATIO) * last.min():
        return f"its {scale.name} runs from {span_of(*scale.interval(last.min(), last.max()))} between the origins"
    shorter = max(risks.columns[risks.columns <= SHORTER_HISTORY * largest], default=risks.columns[0])
    gains = (risks[shorter] - last) / np.sqrt(variances[shorter] + variances[largest])
    if gains.max() > CLEAR_CHANGE and gains.min() < -CLEAR_CHANGE:
        return "a longer history helps it at some origins, and harms it at others"
    return ""
