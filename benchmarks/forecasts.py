"""Score the forecaster on real learning curves, beside simple baselines.

python benchmarks/forecasts.py CURVES.csv.gz             # cross-validated by `family`; needs JAX
python benchmarks/forecasts.py CURVES.csv.gz --shipped   # the shipped weights, for curves that they have not seen

The file has the columns `curve`, `family`, `n`, `seed` and `error`. Sizes above an eighth of a curve's largest are
hidden, and the mean error at the largest is forecast. The baselines' intervals are a jackknife over seeds.
"""

import argparse
import time
from collections.abc import Callable
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy import stats

import relurates as rr

FOLDS = 8
REACH = 8
# The (count of sizes, step between them, seeds, noise) of simulated power laws.
DESIGNS = [
    (6, 2, 3, 0.1),
    (10, 2**0.5, 10, 0.1),
    (8, 2, 5, 0.2),
    (5, 2, 3, 0.05),
    (12, 2**0.5, 5, 0.15),
    (7, 2, 1, 0.05),
]

Baseline = Callable[[np.ndarray, np.ndarray, float], float]


def last_value(sizes: np.ndarray, means: np.ndarray, at: float) -> float:
    return means[-1]


def straight_line(sizes: np.ndarray, means: np.ndarray, at: float) -> float:
    return np.exp(np.polyval(np.polyfit(np.log(sizes), np.log(means.clip(1e-5)), 1), np.log(at)))


def law_with_floor(sizes: np.ndarray, means: np.ndarray, at: float) -> float:
    exponents = np.geomspace(0.03, 3, 60)[:, None]
    terms = (sizes / sizes[-1]) ** -exponents
    centred = terms - terms.mean(axis=1, keepdims=True)
    scales = np.maximum(0, centred @ means / (centred**2).sum(axis=1))
    floors = np.maximum(0, means.mean() - scales * terms.mean(axis=1))
    best = ((floors[:, None] + scales[:, None] * terms - means) ** 2).sum(axis=1).argmin()
    return floors[best] + scales[best] * (at / sizes[-1]) ** -exponents[best, 0]


BASELINES = {
    "the last value": last_value,
    "a straight line on log-log axes": straight_line,
    "c + a·n^−b": law_with_floor,
}


def jackknifed(baseline: Baseline, seen: pd.DataFrame, at: float) -> tuple[float, float, float]:
    table = seen.pivot_table("error", "seed", "n").dropna(axis="columns")
    sizes = table.columns.to_numpy(float)
    errors = table.to_numpy()
    estimate = baseline(sizes, errors.mean(axis=0), at)
    if (seeds := len(errors)) < 2:
        return estimate, estimate, estimate
    others = [baseline(sizes, np.delete(errors, seed, 0).mean(axis=0), at) for seed in range(seeds)]
    reach = stats.t.ppf(0.975, seeds - 1) * np.sqrt((seeds - 1) * np.var(others))
    return estimate, max(0, estimate - reach), estimate + reach


def trials(curves: pd.DataFrame) -> list[dict]:
    rows = []
    for _, curve in curves.groupby("curve"):
        means = curve.groupby("n")["error"].mean()
        at = means.index[-1]
        truth = means.iloc[-1]
        seen = curve[curve["n"] <= at / REACH]
        if seen["n"].nunique() < 3:
            continue
        start = time.perf_counter()
        made = rr.forecast(seen["n"], seen["error"], at, seen["seed"])
        row = {"method": "relurates.forecast", "milliseconds": 1e3 * (time.perf_counter() - start)}
        if truth > 0.02 and truth > 0.98 * means[seen["n"].max()]:  # a plateau, which will not halve
            row["finite"] = np.isfinite(rr.needed_size(curve["n"], curve["error"], means.min() / 2, curve["seed"]).n)
        rows.append(row | {"truth": truth, "estimate": made.estimate, "low": made.low, "high": made.high})
        for name, baseline in BASELINES.items():
            estimate, low, high = jackknifed(baseline, seen, at)
            rows.append({"method": name, "truth": truth, "estimate": estimate, "low": low, "high": high})
    return rows


def power_law_misses() -> pd.Series:
    rng = np.random.default_rng(1)
    rows = []
    for count, step, seeds, noise in DESIGNS * 100:
        sizes = 16 * step ** np.arange(count)
        exponent = rng.uniform(0.2, 1)
        errors = sizes**-exponent * np.exp(noise * rng.normal(size=(seeds, count)) - noise**2 / 2)
        at = REACH * sizes[-1]
        made = rr.forecast(np.tile(sizes, seeds), errors.ravel(), at, np.repeat(range(seeds), count))
        estimates = {name: baseline(sizes, errors.mean(axis=0), at) for name, baseline in BASELINES.items()}
        rows.append(pd.Series(estimates | {"relurates.forecast": made.estimate}) / at**-exponent)
    return np.log(pd.DataFrame(rows)).abs().median()


def cross_validated(curves: pd.DataFrame) -> list[dict]:
    from fit_forecaster import fit, make_examples

    examples = make_examples(curves)
    families = np.random.default_rng(1).permutation(curves["family"].unique())
    rows = []
    for fold in range(FOLDS):
        held_out = frozenset(families[fold::FOLDS])
        with patch("relurates.curves.forecast.fitted_networks", return_value=fit(examples, held_out)):
            rows += trials(curves[curves["family"].isin(held_out)])
    return rows


def scores(rows: pd.DataFrame) -> pd.DataFrame:
    outside = np.maximum(0, np.maximum(rows["low"] - rows["truth"], rows["truth"] - rows["high"]))
    each = {
        "mean absolute error": (rows["estimate"] - rows["truth"]).abs(),
        "coverage": outside == 0,
        "width": rows["high"] - rows["low"],
        "interval score": rows["high"] - rows["low"] + 40 * outside,
    }
    table = pd.DataFrame(each).groupby(rows["method"], sort=False).mean()
    return table.assign(**{"power laws": power_law_misses()})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("curves")
    parser.add_argument("--shipped", action="store_true")
    options = parser.parse_args()
    results = pd.DataFrame((trials if options.shipped else cross_validated)(pd.read_csv(options.curves)))
    print(scores(results).to_markdown(floatfmt=".4f"))
    finite = results.get("finite", pd.Series()).dropna().astype(bool)
    print(f"\nA finite size for half a plateau's best error: {finite.sum()} of {len(finite)} curves.")
    print(f"One forecast takes {results['milliseconds'].median():.1f} ms.")
