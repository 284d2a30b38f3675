"""What the forecaster reads off a curve. No feature depends on the unit of the errors or of the sizes.

With u = log(n / the largest n seen), heights are relative to the last one, and a `reach` is a u above 0.
"""

from typing import NamedTuple

import numpy as np

from relurates.curves.observed import Observed

LOOKBACKS = np.array([0.35, 0.7, 1.05, 1.4, 2.1, 2.8, 3.5, 4.9])
# Power laws with a floor, log(1 − s + s·e^(−b·u)), on a grid of the reducible share s and the exponent b.
SHARES, EXPONENTS = (
    grid.ravel()
    for grid in np.meshgrid(
        [0, 0.01, 0.03, 0.07, 0.13, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1], np.geomspace(0.08, 2.5, 22)
    )
)
LEAST_NOISE = 0.002


class Line(NamedTuple):
    height: float  # at u = 0
    slope: float
    scatter: float

    def at(self, u: np.ndarray) -> np.ndarray:
        return self.height + self.slope * u


class AverageLaw(NamedTuple):
    """The laws of the grid, each weighted by its likelihood."""

    mean: np.ndarray  # of the heights at each reach
    spread: np.ndarray
    fit: list[float]  # the least misfit, the mean reducible share, and the root of the chance that there is no floor


def laws(u: np.ndarray) -> np.ndarray:
    """The height of each law of the grid at each u: shape (laws, len(u))."""
    return np.log(1 - SHARES[:, None] + SHARES[:, None] * np.exp(-EXPONENTS[:, None] * u))


def line(u: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Line:
    """The weighted least-squares line."""
    weights = weights / weights.sum()
    centred = u - weights @ u
    slope = (weights * centred) @ y / (weights @ centred**2)
    height = weights @ y - slope * (weights @ u)
    return Line(height, slope, np.sqrt(weights @ (y - height - slope * u) ** 2))


def average_law(u: np.ndarray, y: np.ndarray, variance: np.ndarray, reach: np.ndarray) -> AverageLaw:
    weights = 1 / variance
    residuals = y - laws(u)
    levels = residuals @ weights / weights.sum()
    misfit = (residuals - levels[:, None]) ** 2 @ weights
    # Student's likelihood, since the variances may all be too small.
    likelihood = ((3 + misfit) / (3 + misfit.min())) ** (-(len(u) + 2) / 2)
    posterior = likelihood / likelihood.sum()
    predictions = levels[:, None] + laws(reach)
    mean = posterior @ predictions
    spread = np.sqrt(posterior @ (predictions - mean) ** 2)
    fit = [np.log1p(misfit.min() / len(u)) / 2, posterior @ SHARES, np.sqrt(posterior[SHARES == 1].sum())]
    return AverageLaw(mean, spread, fit)


def describe(curve: Observed, reach: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The features (len(reach), features), and four simple forecasts (len(reach), 4) that the network blends."""
    u = curve.log_size - curve.log_size[-1]
    y = curve.height - curve.height[-1]
    noise = np.maximum(curve.smooth_noise(), LEAST_NOISE)
    roughness = max(curve.roughness(), LEAST_NOISE)

    whole = line(u, y, np.ones(len(u)))
    latest = line(u, y, np.exp(u / 0.5) + 1e-6)
    recent = line(u, y, np.exp(u / 1.2) + 1e-6)
    bend = np.polyfit(u, y, 2)[0] if len(u) > 3 else 0.0
    even = average_law(u, y, noise**2, reach)
    late = average_law(u, y, (noise[-1] ** 2 + 0.01**2) * np.exp(-u / 2) + (0.015 * u**2) ** 2, reach)
    forecasts = np.column_stack([whole.at(reach), late.mean, recent.at(reach), latest.at(reach)])

    heights = [*np.interp(-LOOKBACKS, u, y), y.max(), y.min()]
    for fitted in (whole, latest, recent):
        heights += [fitted.height, fitted.slope]
    heights.append(3 * bend)
    nearness = np.exp(u / 0.7)
    heights += [*curve.extremes[-1], *(nearness @ curve.extremes / nearness.sum())]
    mean_noise = np.sqrt(np.mean(noise**2))
    scales = [noise[-1], mean_noise, roughness, whole.scatter, recent.scatter, curve.shared_noise]
    design = [
        np.log(noise[-1] / noise.mean()),
        np.log(-u[0]),
        np.log(len(u)) - 2,
        min(-u[-2], 2),
        np.log(min(curve.repeats, 20)) / 2,
        curve.repeats == 1,
        curve.offset > 0,
        np.tanh(np.log((whole.scatter + LEAST_NOISE) / mean_noise)),
    ]
    # A smooth curve may fall by a few percent in all, so its shape is also given relative to its own pace.
    pace = np.hypot(recent.slope, 0.005)
    changes = np.array([recent.slope, latest.slope - recent.slope, whole.slope - recent.slope, 2 * bend])
    shape = [np.log(pace) / 1.5 + 1.5, *np.tanh(changes / pace), np.tanh(np.log(roughness / pace) / 2 + 1)]
    fixed = [*np.arcsinh(5 * np.array(heights)) / 2, *(np.log(np.array(scales) + LEAST_NOISE) / 1.5 + 2), *design]
    fixed += shape
    varying = [
        np.log(reach),
        reach / 3,
        *np.arcsinh(3 * np.array([*forecasts.T, even.mean, even.spread, late.spread])),
        *(np.full(len(reach), value) for value in (*even.fit, *late.fit)),
    ]
    return np.column_stack([np.tile(fixed, (len(reach), 1)), *varying]), forecasts
