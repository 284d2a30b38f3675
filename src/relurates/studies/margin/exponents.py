"""Each (problem, γ) before any training: what is known of it, its measured exponent, and its mass near the boundary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.intervals import students_reach
from relurates.curves.margin_exponent import MarginExponent
from relurates.sweep.source import Source

CURVE_POINTS = 40
COLUMNS = [
    *["problem", "dim", "gamma", "kind", "distance", "margin_exponent", "margin_exponent_low", "margin_exponent_high"],
    *["fitted_within", "survival", "proxy_error", "bayes_risk", "true_exponent", "theoretical_slope"],
]
MASS_COLUMNS = ["problem", "dim", "gamma", "distance", "mass"]


def measure_margins(sources: Iterable[Source]) -> Iterator[tuple[str, pd.DataFrame]]:
    """What each problem declares, its exponents over all seeds, and the mass curves of the first."""
    rows = []
    curves = []
    for source in sources:
        problem = source.problem
        measured, masses = measure_problem(source) if "filter" in problem.stages else ({}, {})
        for gamma in problem.gammas:
            key = {"problem": source.name, "dim": source.dim, "gamma": gamma}
            known = asdict(problem.known(gamma))
            rows.append(key | {"kind": problem.kind, "distance": "none"} | known | measured.get(gamma, {}))
            curves += [masses[gamma].assign(**key)] if masses else []
    yield "margins.csv", pd.DataFrame(rows, columns=COLUMNS)
    yield "margin_mass.csv", pd.concat([pd.DataFrame(columns=MASS_COLUMNS), *curves])[MASS_COLUMNS]


def measure_problem(source: Source) -> tuple[dict[float, dict[str, Any]], dict[float, pd.DataFrame]]:
    """For each γ, its columns of margins.csv and its mass curve."""
    problem = source.problem
    exponents = defaultdict(list)
    shares = defaultdict(list)
    masses = {}
    for seed, gamma in product(range(problem.seeds), problem.gammas):
        population = problem.population(source.folder(seed), seed, gamma)
        exponents[gamma].append(population.measured)
        shares[gamma].append((len(population.train) / population.first_test, population.bayes_risk))
        if seed == 0:
            masses[gamma] = mass_curve(population.distance(population.test))
    described = {"distance": problem.distance_kind} | proxy_error(source)
    rows = {}
    for gamma in problem.gammas:
        survival, bayes_risk = np.mean(shares[gamma], axis=0)
        noise = {"bayes_risk": bayes_risk} if bayes_risk else {}
        rows[gamma] = described | over_seeds(exponents[gamma]) | {"survival": survival} | noise
    return rows, masses


def proxy_error(source: Source) -> dict[str, float]:
    """Φ0's error on the held-out side, before any filter, as the mean over seeds."""
    if "proxy" not in source.problem.stages:
        return {}
    errors = []
    for seed in range(source.problem.seeds):
        pool = source.problem.load_pool(source.folder(seed), seed)
        is_wrong = (np.load(source.stage_file("proxy", seed))["logit"] >= 0) != pool.label
        errors.append(is_wrong[pool.train :].mean())
    return {"proxy_error": float(np.mean(errors))}


def over_seeds(seeds: Sequence[MarginExponent]) -> dict[str, float]:
    """Average the seeds' exponents.

    The interval is Student's for that mean, or the mean of the seeds' own where that is wider. Seeds reuse a data
    set's points, so their agreement alone would promise too much. There is none unless most seeds have a power law.
    """
    fitted = [seed for seed in seeds if seed.points]
    if len(fitted) <= len(seeds) / 2:
        return {}
    seeds = fitted
    exponents = [seed.exponent for seed in seeds]
    exponent = float(np.mean(exponents))
    low = float(np.mean([seed.low for seed in seeds]))
    high = float(np.mean([seed.high for seed in seeds]))
    if len(seeds) > 1:
        reach = students_reach(len(seeds) - 1) * np.std(exponents, ddof=1) / np.sqrt(len(seeds))
        low = max(0, min(low, exponent - reach))
        high = max(high, exponent + reach)
    return {
        "margin_exponent": exponent,
        "margin_exponent_low": low,
        "margin_exponent_high": high,
        "fitted_within": float(np.mean([seed.reach for seed in seeds])),
    }


def mass_curve(distance: np.ndarray) -> pd.DataFrame:
    """μ(dist ≤ ε) at levels that are even on a log axis."""
    distance = np.sort(distance[distance > 0])
    count = max(1, len(distance))
    ranks = np.unique(np.geomspace(1, count, CURVE_POINTS).round().astype(int))[: len(distance)]
    return pd.DataFrame({"distance": distance[ranks - 1], "mass": ranks / count})
