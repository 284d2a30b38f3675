"""Simulated learning curves, from which the forecaster learns exact laws, smooth curves and other designs."""

from typing import NamedTuple

import numpy as np

from relurates.curves.context import Context, MeanCurve


class Simulated(NamedTuple):
    sizes: np.ndarray  # up to 1
    errors: np.ndarray  # (seeds, sizes)
    context: Context
    later: np.ndarray
    truth: np.ndarray  # the mean error at the `later` sizes


def log_uniform(low: float, high: float, rng: np.random.Generator) -> float:
    return np.exp(rng.uniform(np.log(low), np.log(high)))


def plain_law(u: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """A power law of u = log n, and its floor. It is exact, or has a floor, or changes its slope."""
    exponent = log_uniform(0.1, 1.6, rng)
    kind = rng.random()
    if kind < 0.55:
        return np.exp(-exponent * u), 0
    if kind < 0.9:
        share = rng.beta(0.6, 1.5)
        exponent = 1 if rng.random() < 0.3 else 1.3 * exponent
        return 1 - share + share * np.exp(-exponent * u), 1 - share
    change = exponent * rng.uniform(-1, 0.7)
    return np.exp(-exponent * u - change * np.logaddexp(0, 2 * (u - rng.uniform(-4, 3))) / 2), 0


def scaling_law(u: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """A large model's curve, and its floor: level at first, then a power law whose slope drifts, then level again."""
    floor = 0 if rng.random() < 0.2 else rng.uniform(0.03, 0.8)  # as a share of the first level
    exponent = log_uniform(0.2, 1.3, rng) if floor else log_uniform(0.03, 0.7, rng)
    sharpness = log_uniform(0.8, 3, rng)
    start = rng.uniform(-6, 0)
    grid = np.arange(-12, 8, 0.1)
    slope = exponent / (1 + np.exp(-sharpness * (grid - start)))
    waves = rng.normal(size=3) @ np.sin(rng.uniform(0.3, 1.5, (3, 1)) * grid + rng.uniform(0, 2 * np.pi, (3, 1)))
    fall = 0.1 * np.cumsum(slope * np.exp(rng.uniform(0, 0.2) * waves))
    return floor + (1 - floor) * np.exp(-np.interp(u, grid, fall)), floor


def simulated_context(u: np.ndarray, mean: np.ndarray, floor: float, noise: float, rng: np.random.Generator) -> Context:
    """The training error is 0, or a share of the test error, or mirrors that about the floor."""

    def measured(errors: np.ndarray) -> MeanCurve:
        return MeanCurve(u, errors * np.exp(noise * rng.normal(size=len(u))))

    kind = rng.random()
    if floor and kind < 0.6:
        training = floor * (mean / floor) ** -log_uniform(0.7, 2, rng)
    else:
        training = mean * rng.choice([0, rng.uniform(0, 0.8)])
    levels = mean[-1] * np.exp(rng.normal(0.1, 0.5, rng.integers(1, 4)))
    others = [level * (mean / mean[-1]) ** log_uniform(0.2, 1.5, rng) for level in levels]
    constant = mean.max() * (1 + log_uniform(0.02, 10, rng))
    return Context(measured(training), False, [measured(other) for other in others], constant)


def simulated_curve(reaches: int, rng: np.random.Generator) -> Simulated:
    is_smooth = rng.random() < 0.55
    count = rng.integers(17, 200) if rng.random() < (0.25 if is_smooth else 0.05) else rng.integers(3, 17)
    span = np.clip((count - 1) * rng.uniform(0.3, 1), 0.7, rng.uniform(2 if count > 16 else 5, 9))
    sizes = np.exp(np.linspace(-span, 0, count))
    if rng.random() < (0.35 if is_smooth else 0.1):  # even steps, as checkpoints have
        sizes = np.linspace(1 / count if rng.random() < 0.7 else sizes[0], 1, count)
    later = np.exp(rng.uniform(0.3, 3 if rng.random() < 0.7 else 7, reaches))
    law, floor = (scaling_law if is_smooth else plain_law)(np.log([*sizes, *later]), rng)
    mean, truth = np.split(law, [count])

    if is_smooth:
        seeds = rng.choice([1, 1, 1, 3])
        noise = log_uniform(0.002, 0.04, rng)
        truth = truth * np.exp(noise / np.sqrt(seeds) * rng.normal(size=reaches))
    else:
        seeds = rng.choice([1, 2, 3, 3, 5, 5, 10, 10, 20])
        noise = log_uniform(0.02, 0.7, rng) if rng.random() < 0.9 else rng.uniform(0, 0.02)
    offsets = rng.choice([0, 0, 1]) * rng.random() * noise * rng.normal(size=(seeds, 1))
    errors = mean * np.exp(noise * rng.normal(size=(seeds, count)) + offsets - noise**2 / 2)
    if not is_smooth and rng.random() < 0.15:  # mistakes are counted, and there may be none
        per_error = log_uniform(0.3, 300, rng) / mean[-1]
        errors = rng.poisson(np.minimum(errors * per_error, 1e9)) / per_error
    context = simulated_context(np.log(sizes), mean, floor, noise / np.sqrt(seeds), rng)
    return Simulated(sizes, errors, context, later, truth)
