"""The small networks that turn a curve's features into quantiles of its later height.

benchmarks/fit_forecaster.py fits their weights, and runs this same code under JAX to do so.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

LEVELS = np.array([0.005, 0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975, 0.995])
MEDIAN = 4
WEIGHTS = Path(__file__).with_name("forecaster.json")
FORECASTS = 5
# A weight for each simple forecast, a shift of the median, a scale, and a gap between each two levels.
OUTPUTS = FORECASTS + 2 + len(LEVELS) - 1

Layers = list[tuple[Any, Any]]


@cache
def fitted_networks() -> list[Layers]:
    return [[(np.array(matrix), np.array(bias)) for matrix, bias in own] for own in json.loads(WEIGHTS.read_text())]


def quantiles(layers: Layers, features: Any, forecasts: Any, xp: Any = np) -> Any:
    """Heights (points, levels), relative to the last one seen. `xp` is NumPy or its like."""
    hidden = features
    for matrix, bias in layers[:-1]:
        hidden = xp.tanh(hidden @ matrix + bias)
    outputs = hidden @ layers[-1][0] + layers[-1][1]
    weights, shift, log_scale, log_gaps = xp.split(outputs, [FORECASTS, FORECASTS + 1, FORECASTS + 2], axis=1)
    shares = xp.exp(weights)
    shares = shares / (1 + shares.sum(axis=1, keepdims=True))  # the rest goes to the last height itself
    scale = 0.1 * xp.exp(log_scale)
    median = (shares * forecasts).sum(axis=1, keepdims=True) + scale * shift
    steps = xp.cumsum(scale * xp.exp(log_gaps), axis=1)
    ladder = xp.concatenate([xp.zeros_like(median), steps], axis=1)
    return median + ladder - ladder[:, MEDIAN : MEDIAN + 1]


def widened(heights: Any, factor: Any) -> Any:
    """The quantiles (points, levels), so many times as far from their median."""
    median = heights[:, MEDIAN, None]
    return median + factor * (heights - median)
