"""Fit the forecaster's networks, and write src/relurates/curves/forecaster.json.

python benchmarks/fit_forecaster.py CURVES.csv.gz

The file has real learning curves, with the columns `curve`, `family`, `n`, `seed` and `error`. Each is cut at every
size and thinned in several ways. Simulated curves join them, so that exact laws and other designs are known too.
"""

import json
import sys
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd

from relurates.curves.features import describe
from relurates.curves.observed import Observed
from relurates.curves.quantile_network import LEVELS, OUTPUTS, WEIGHTS, Layers, quantiles

CUTS_PER_SIZE = 8
SIMULATED_CURVES = 30_000
SIMULATED_SHARE = 0.3
REACHES_PER_CUT = 4
AS_ERRORS = 8
NETWORKS = 4
HIDDEN = (48, 32)
STEPS = 4000
BATCH = 512
DECAY = 0.3
# How much each quantile counts. The median and the 95% interval are what is reported.
IMPORTANCE = np.array([3, 12, 2, 1, 40, 1, 2, 12, 3])


class Examples(NamedTuple):
    features: np.ndarray
    forecasts: np.ndarray
    height: np.ndarray  # the truth, relative to the last height seen
    weight: np.ndarray
    level: np.ndarray  # the last error seen, for real curves
    family: np.ndarray  # empty for simulated curves


def examples_of(
    sizes: np.ndarray, errors: np.ndarray, later: np.ndarray, truth: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From `errors` (seeds, sizes), to be held against the mean errors `truth` at the sizes `later`."""
    seeds = np.repeat(np.arange(len(errors)), len(sizes)) if rng.random() < 0.85 else None
    curve = Observed.of(np.tile(sizes, len(errors)), errors.ravel(), seeds).thinned()
    height = np.log(truth + curve.offset + 1e-4 * np.exp(curve.height[-1])) - curve.height[-1]
    return *describe(curve, np.log(later) - curve.log_size[-1]), height


def real_examples(curves: pd.DataFrame, rng: np.random.Generator) -> Iterator[Examples]:
    for (_, family), points in curves.groupby(["curve", "family"]):
        table = points.pivot_table("error", "seed", "n").dropna(axis="columns")
        for last, cut in np.ndindex(table.shape[1] - 1, CUTS_PER_SIZE):
            # Stretching both log axes a little makes new curves of the same kind.
            stretch = np.exp(0.2 * rng.normal(size=2)) if cut else (1, 1)
            sizes = table.columns.to_numpy(float) ** stretch[0]
            errors = table.to_numpy() ** stretch[1]
            stride = 1 if cut < 4 else rng.choice([1, 2, 3], p=[0.4, 0.45, 0.15])
            kept = np.arange(last, -1, -stride)[: None if cut < 4 else rng.integers(3, 16)][::-1]
            seeds = rng.permutation(len(errors))[: None if cut < 4 else rng.choice([1, 1, 2, 3, 5, 10])]
            seen = errors[np.ix_(seeds, kept)]
            if len(kept) < 3 or not seen.any():
                continue
            candidates = np.arange(last + 1, len(sizes))
            chances = np.exp(-np.abs(np.log(sizes[candidates] / sizes[last]) - 2) / 2)
            later = rng.choice(candidates, min(REACHES_PER_CUT, len(candidates)), False, chances / chances.sum())
            made = examples_of(sizes[kept], seen, sizes[later], errors.mean(axis=0)[later], rng)
            # A curve counts the same however long it is, and its later cuts are more like users' curves.
            weight = (last + 1) / len(sizes) ** 2
            yield Examples(*made, *(np.full(len(later), value) for value in (weight, seen[:, -1].mean(), family)))


def simulated_law(u: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A power law: exact, or with a floor, or with a change of slope."""
    exponent = np.exp(rng.uniform(np.log(0.1), np.log(1.6)))
    kind = rng.random()
    if kind < 0.5:
        return np.exp(-exponent * u)
    if kind < 0.9:
        share = rng.beta(0.6, 1.5)
        return 1 - share + share * np.exp(-1.3 * exponent * u)
    change = exponent * rng.uniform(-1, 0.7)
    return np.exp(-exponent * u - change * np.logaddexp(0, 2 * (u - rng.uniform(-4, 3))) / 2)


def simulated_examples(rng: np.random.Generator) -> Iterator[Examples]:
    for _ in range(SIMULATED_CURVES):
        count = rng.integers(3, 17) if rng.random() < 0.95 else rng.integers(17, 200)
        span = np.clip((count - 1) * rng.uniform(0.3, 1), 1, rng.uniform(5, 9))
        sizes = np.exp(np.linspace(-span, 0, count)) if rng.random() < 0.9 else np.linspace(np.exp(-span), 1, count)
        later = np.exp(rng.uniform(0.3, 3 if rng.random() < 0.7 else 7, REACHES_PER_CUT))
        mean, truth = np.split(simulated_law(np.log([*sizes, *later]), rng), [count])
        seeds = rng.choice([1, 2, 3, 3, 5, 5, 10, 10, 20])
        noise = np.exp(rng.uniform(np.log(0.02), np.log(0.7))) if rng.random() < 0.9 else rng.uniform(0, 0.02)
        offsets = rng.choice([0, 0, 1]) * rng.random() * noise * rng.normal(size=(seeds, 1))
        errors = mean * np.exp(noise * rng.normal(size=(seeds, count)) + offsets - noise**2 / 2)
        if rng.random() < 0.15:  # mistakes are counted, and there may be none
            per_error = np.exp(rng.uniform(np.log(0.3), np.log(300))) / mean[-1]
            errors = rng.poisson(np.minimum(errors * per_error, 1e9)) / per_error
        if errors.any():
            made = examples_of(sizes, errors, later, truth, rng)
            yield Examples(*made, *(np.full(len(later), value) for value in (1.0, 0.0, "")))


def make_examples(curves: pd.DataFrame) -> Examples:
    rng = np.random.default_rng(0)
    pieces = [*real_examples(curves, rng), *simulated_examples(rng)]
    return Examples(*map(np.concatenate, zip(*pieces, strict=True)))


def pinball(predicted: jax.Array, truth: jax.Array) -> jax.Array:
    miss = truth[:, None] - predicted
    return jnp.maximum(LEVELS * miss, (LEVELS - 1) * miss) @ IMPORTANCE


def loss(layers: Layers, features: jax.Array, forecasts: jax.Array, height: jax.Array, level: jax.Array) -> jax.Array:
    """Misses count both as ratios and, for real curves, as differences in error."""
    predicted = quantiles(layers, features, forecasts, jnp)
    as_ratios = pinball(predicted, height)
    as_errors = pinball(jnp.minimum(1.5, level[:, None] * jnp.exp(jnp.minimum(predicted, 8))), level * jnp.exp(height))
    return jnp.mean(as_ratios + AS_ERRORS * as_errors)


@jax.jit
def train(layers: Layers, data: tuple, batches: jax.Array) -> Layers:
    """AdamW with a cosine decay of the step size."""

    def step(state: tuple, batch: tuple) -> tuple:
        layers, mean, square = state
        count, rows = batch
        gradient = jax.grad(loss)(layers, *(array[rows] for array in data))
        mean = jax.tree.map(lambda old, new: 0.9 * old + 0.1 * new, mean, gradient)
        square = jax.tree.map(lambda old, new: 0.99 * old + 0.01 * new**2, square, gradient)
        rate = 2e-3 * (1 + jnp.cos(jnp.pi * count / STEPS)) * jnp.minimum(1, count / 100)
        layers = jax.tree.map(lambda w, m, v: w - rate * (m / (jnp.sqrt(v) + 1e-6) + DECAY * w), layers, mean, square)
        return (layers, mean, square), None

    zeros = jax.tree.map(jnp.zeros_like, layers)
    return jax.lax.scan(step, (layers, zeros, zeros), (jnp.arange(STEPS), batches))[0][0]


def fit(examples: Examples, held_out: frozenset[str] = frozenset()) -> list[Layers]:
    """Fit to all examples but those of the `held_out` families."""
    is_simulated = examples.family == ""
    chances = examples.weight * ~np.isin(examples.family, list(held_out))
    for kind, share in ((is_simulated, SIMULATED_SHARE), (~is_simulated, 1 - SIMULATED_SHARE)):
        chances[kind] *= share / chances[kind].sum()
    data = (examples.features, examples.forecasts, examples.height, examples.level)
    widths = [examples.features.shape[1], *HIDDEN, OUTPUTS]
    networks = []
    for seed in range(NETWORKS):
        rng = np.random.default_rng(seed)
        start = [(0.5 * rng.normal(size=(a, b)) / np.sqrt(a), np.zeros(b)) for a, b in pairwise(widths)]
        layers = train(start, data, rng.choice(len(chances), (STEPS, BATCH), p=chances))
        networks.append([(np.asarray(matrix, float), np.asarray(bias, float)) for matrix, bias in layers])
    return networks


if __name__ == "__main__":
    fitted = fit(make_examples(pd.read_csv(sys.argv[1])))
    rounded = [[[array.round(4).tolist() for array in layer] for layer in layers] for layers in fitted]
    WEIGHTS.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")
