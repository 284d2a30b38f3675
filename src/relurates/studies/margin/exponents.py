"""The measured margin of each (problem, γ): its exponent, and the mass within ε of the boundary."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import stats

from relurates.problems.population import Population
from relurates.settings.problems import Dataset
from relurates.studies.margin.sources import Source

CURVE_POINTS = 40


def measure_margins(sources: Iterable[Source]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows of `margins.csv`, and of `margin_mass.csv` for the first seed."""
    rows, curves = [], []
    for source in sources:
        for gamma in source.problem.gammas:
            key = {"problem": source.name, "dim": source.dim, "gamma": gamma}
            seeds = []
            for seed in range(source.problem.seeds):
                population = Population(source.problem, source.seed_folder(seed), seed, gamma)
                measured, survival = population.measured, len(population.train) / population.first_test
                seeds.append((measured.exponent, measured.low, measured.high, measured.reach, survival))
                if seed == 0:
                    curves.append(mass_curve(population.distance(population.test)).assign(**key))
            distance = "proxy" if isinstance(source.problem, Dataset) else "exact"
            rows.append(key | {"kind": source.problem.kind, "distance": distance} | over_seeds(np.array(seeds)))
    return pd.DataFrame(rows), pd.concat(curves)[["problem", "dim", "gamma", "distance", "mass"]]


def over_seeds(seeds: np.ndarray) -> dict[str, float]:
    """Average the seeds. They reuse a data set's points, so the interval is no narrower than one seed's."""
    exponent, low, high, reach, survival = seeds.mean(axis=0)
    if len(seeds) > 1:
        spread = stats.t.ppf(0.975, len(seeds) - 1) * stats.sem(seeds[:, 0])
        low, high = max(0, min(low, exponent - spread)), max(high, exponent + spread)
    interval = {"margin_exponent": exponent, "margin_exponent_low": low, "margin_exponent_high": high}
    return interval | {"fitted_within": reach, "survival": survival}


def mass_curve(distance: np.ndarray) -> pd.DataFrame:
    """μ(dist ≤ ε) at levels that are even on a log axis."""
    distance = np.sort(distance[distance > 0])
    ranks = np.unique(np.geomspace(1, max(1, len(distance)), CURVE_POINTS).round().astype(int))[: len(distance)]
    return pd.DataFrame({"distance": distance[ranks - 1], "mass": ranks / max(1, len(distance))})
