"""Fit the forecaster's networks, and write src/relurates/curves/forecaster.json.

python benchmarks/fit_forecaster.py FOLDER

The folder has the real learning curves that real_curves.py describes. Each is cut at every size and thinned in several
ways, and simulated curves join them. The vision curves are never fitted.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from real_curves import RealCurve, real_curves
from simulated_curves import simulated_curve

from relurates.curves.context import Context, MeanCurve
from relurates.curves.context_features import WIDTHS
from relurates.curves.forecast import HIGH, LOW, WIDENING, network_inputs
from relurates.curves.observed import Observed
from relurates.curves.quantile_network import LEVELS, OUTPUTS, WEIGHTS, Layers, quantiles, widened

# How much of the training each source makes, and how often its curves are cut at each size.
SHARES = {
    "lcdb_error": 0.25,
    "lcdb11_error": 0.09,
    "lcdb_auc": 0.03,
    "lcdb_logloss": 0.06,
    "regression_mse": 0.02,
    "simulated": 0.55,
}
CUTS = {"lcdb_error": 3, "lcdb11_error": 2, "lcdb_auc": 4, "lcdb_logloss": 4, "regression_mse": 20}
SIMULATED_CURVES = 40_000
REACHES_PER_CUT = 4
# The chance that an example hides its whole context, and else that it hides any one part.
HIDES_ALL = 0.3
HIDES_PART = 0.2
# How much a miss counts as a difference in error, and the power of its interval's width that divides it as a ratio.
AS_ERRORS = 3
SHARPNESS = 0.75
NETWORKS = 4
HIDDEN = (64, 48)
STEPS = 8000
BATCH = 512
DECAY = 0.15
# How much each quantile counts. The median and the 95% interval are what is reported.
IMPORTANCE = np.array([3, 12, 2, 1, 40, 1, 2, 12, 3])


class Examples(NamedTuple):
    features: np.ndarray
    forecasts: np.ndarray
    height: np.ndarray  # the truth, relative to the last height seen
    level: np.ndarray  # the last error seen, for real error rates
    weight: np.ndarray
    source: np.ndarray
    family: np.ndarray  # empty for simulated curves


def examples_of(
    sizes: np.ndarray,
    errors: np.ndarray,
    context: Context,
    later: np.ndarray,
    truth: np.ndarray,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """From `errors` (seeds, sizes), to be held against the mean errors `truth` at the sizes `later`."""
    seeds = np.repeat(np.arange(len(errors)), len(sizes)) if rng.random() < 0.85 else None
    curve = Observed.of(np.tile(sizes, len(errors)), errors.ravel(), seeds).thinned()
    context = context.mapped(lambda error: error + curve.offset)
    height = np.log(truth + curve.offset + 1e-4 * np.exp(curve.height[-1])) - curve.height[-1]
    features, forecasts = network_inputs(curve, context, np.log(later) - curve.log_size[-1])
    return features.astype(np.float32), forecasts, height


def stretched(context: Context, of_sizes: float, of_errors: float) -> Context:
    training, *others = (MeanCurve(own.log_size * of_sizes, own.mean) for own in (context.training, *context.others))
    return replace(context, training=training, others=others).mapped(lambda error: error**of_errors)


def real_examples(curve: RealCurve, weight: float, rng: np.random.Generator) -> Iterator[Examples]:
    for last, cut in np.ndindex(len(curve.sizes) - 1, CUTS[curve.source]):
        # Stretching both log axes a little makes new curves of the same kind.
        stretch = np.exp(0.2 * rng.normal(size=2)) if cut else (1, 1)
        sizes = curve.sizes ** stretch[0]
        errors = curve.errors ** stretch[1]
        is_whole = rng.random() < 0.45
        stride = 1 if is_whole else rng.choice([1, 2, 3], p=[0.4, 0.45, 0.15])
        kept = np.arange(last, -1, -stride)[: None if is_whole else rng.integers(3, 16)][::-1]
        seeds = rng.permutation(len(errors))[: None if is_whole else rng.choice([1, 1, 2, 3, 5, 10])]
        seen = errors[np.ix_(seeds, kept)]
        if len(kept) < 3 or not seen.any():
            continue

        any_siblings = [curve.siblings[own] for own in rng.permutation(len(curve.siblings))[: rng.integers(1, 8)]]
        others = curve.usual_siblings if rng.random() < 0.6 else any_siblings
        context = stretched(curve.context(curve.sizes[last], seeds, others, rng.random() < 0.4), *stretch)

        candidates = np.arange(last + 1, len(sizes))
        chances = np.exp(-np.abs(np.log(sizes[candidates] / sizes[last]) - 2) / 2)
        later = rng.choice(candidates, min(REACHES_PER_CUT, len(candidates)), False, chances / chances.sum())
        made = examples_of(sizes[kept], seen, context, sizes[later], errors.mean(axis=0)[later], rng)
        level = seen[:, -1].mean() if curve.source.endswith("error") else 0.0
        # A curve counts the same however long it is, and its later cuts are more like users' curves.
        labels = (level, weight * (last + 1) / len(sizes) ** 2, curve.source, curve.family)
        yield Examples(*made, *(np.full(len(later), value) for value in labels))


def simulated_examples(rng: np.random.Generator) -> Iterator[Examples]:
    for _ in range(SIMULATED_CURVES):
        curve = simulated_curve(REACHES_PER_CUT, rng)
        if curve.errors.any():
            labels = (0.0, 1.0, "simulated", "")
            yield Examples(*examples_of(*curve, rng), *(np.full(REACHES_PER_CUT, value) for value in labels))


def make_examples(curves: list[RealCurve]) -> Examples:
    """A family of many data sets counts as the root of their number."""
    rng = np.random.default_rng(0)
    members = Counter(family for family, _ in {(curve.family, curve.dataset) for curve in curves})
    pieces = [piece for curve in curves for piece in real_examples(curve, members[curve.family] ** -0.5, rng)]
    pieces += simulated_examples(np.random.default_rng(1))
    return Examples(*map(np.concatenate, zip(*pieces, strict=True)))


def pinball(predicted: jax.Array, truth: jax.Array) -> jax.Array:
    miss = truth[:, None] - predicted
    return jnp.maximum(LEVELS * miss, (LEVELS - 1) * miss) @ IMPORTANCE


def loss(
    layers: Layers, features: jax.Array, forecasts: jax.Array, height: jax.Array, level: jax.Array, widening: jax.Array
) -> jax.Array:
    """Misses count both as ratios and, for real error rates, as differences in error.

    A ratio counts more where the interval is narrow. Otherwise smooth curves would add next to nothing.
    """
    predicted = quantiles(layers, features, forecasts, jnp)
    predicted = widened(predicted, widening[:, None])
    width = jax.lax.stop_gradient(predicted[:, HIGH] - predicted[:, LOW])
    as_ratios = pinball(predicted, height) / (width + 0.03) ** SHARPNESS
    as_errors = pinball(jnp.minimum(1.5, level[:, None] * jnp.exp(jnp.minimum(predicted, 8))), level * jnp.exp(height))
    return jnp.mean(as_ratios + AS_ERRORS * as_errors)


def with_parts_hidden(features: jax.Array, forecasts: jax.Array, is_shown: jax.Array) -> tuple[jax.Array, jax.Array]:
    """`is_shown` (examples, parts of the context) has the training error first, which gives the last forecast."""
    of_context = jnp.repeat(is_shown, np.array(list(WIDTHS.values())), axis=1)
    features = features.at[:, -of_context.shape[1] :].multiply(of_context)
    return features, forecasts.at[:, -1].multiply(is_shown[:, 0])


@jax.jit
def train(layers: Layers, data: tuple, batches: jax.Array, is_shown: jax.Array) -> Layers:
    """AdamW with a cosine decay of the step size."""

    def step(state: tuple, batch: tuple) -> tuple:
        layers, mean, square = state
        count, rows, is_shown = batch
        features, forecasts, *rest = (array[rows] for array in data)
        gradient = jax.grad(loss)(layers, *with_parts_hidden(features, forecasts, is_shown), *rest)
        mean = jax.tree.map(lambda old, new: 0.9 * old + 0.1 * new, mean, gradient)
        square = jax.tree.map(lambda old, new: 0.99 * old + 0.01 * new**2, square, gradient)
        rate = 2e-3 * (1 + jnp.cos(jnp.pi * count / STEPS)) * jnp.minimum(1, count / 100)
        layers = jax.tree.map(lambda w, m, v: w - rate * (m / (jnp.sqrt(v) + 1e-6) + DECAY * w), layers, mean, square)
        return (layers, mean, square), None

    zeros = jax.tree.map(jnp.zeros_like, layers)
    return jax.lax.scan(step, (layers, zeros, zeros), (jnp.arange(STEPS), batches, is_shown))[0][0]


def fit(examples: Examples, held_out: frozenset[str] = frozenset()) -> list[Layers]:
    """Fit to all examples but those of the `held_out` families."""
    chances = examples.weight * ~np.isin(examples.family, list(held_out))
    for source, share in SHARES.items():
        is_own = examples.source == source
        chances[is_own] *= share / chances[is_own].sum()
    # Simulated curves are too many to be overfitted, so their intervals are to be right after the widening.
    widening = np.where(examples.source == "simulated", WIDENING, 1)
    data = tuple(jnp.asarray(array) for array in (*examples[:4], widening))
    widths = [examples.features.shape[1], *HIDDEN, OUTPUTS]
    networks = []
    for seed in range(NETWORKS):
        rng = np.random.default_rng(seed)
        start = [(0.5 * rng.normal(size=(a, b)) / np.sqrt(a), np.zeros(b)) for a, b in pairwise(widths)]
        batches = rng.permutation(np.repeat(np.arange(len(chances)), rng.multinomial(STEPS * BATCH, chances)))
        is_shown = (rng.random((STEPS, BATCH, len(WIDTHS))) > HIDES_PART) & (rng.random((STEPS, BATCH, 1)) > HIDES_ALL)
        layers = train(start, data, batches.reshape(STEPS, BATCH), is_shown)
        networks.append([(np.asarray(matrix, float), np.asarray(bias, float)) for matrix, bias in layers])
    return networks


def save(networks: list[Layers]) -> None:
    rounded = [[[array.round(4).tolist() for array in layer] for layer in layers] for layers in networks]
    WEIGHTS.write_text(json.dumps(rounded, separators=(",", ":")) + "\n")


if __name__ == "__main__":
    save(fit(make_examples(real_curves(Path(sys.argv[1])))))
