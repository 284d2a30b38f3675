"""Score the forecaster on real learning curves, beside simple baselines.

python benchmarks/forecasts.py FOLDER             # cross-validated by family; needs JAX
python benchmarks/forecasts.py FOLDER --shipped   # the shipped weights, which have seen all but the vision curves

The folder has the curves that real_curves.py describes. Sizes above an eighth of a curve's largest are hidden, and the
mean error at the largest is forecast. The baselines' intervals are a jackknife over seeds.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from real_curves import RealCurve, read, real_curves
from scipy import stats

from relurates.curves.context import NOTHING, Context
from relurates.curves.forecast import Forecast, forecast
from relurates.curves.observed import Observed
from relurates.curves.outlook import Outlook

FOLDS = 8
REACH = 8
# A curve is smooth if its points lie within about this share of the line between their neighbours.
SMOOTH = 0.01
ALONE = "relurates, from the curve alone"
INFORMED = "relurates"
INFERRED = "relurates, with the training error inferred"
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


def jackknifed(baseline: Baseline, sizes: np.ndarray, errors: np.ndarray, at: float) -> dict[str, float]:
    estimate = baseline(sizes, errors.mean(axis=0), at)
    reach = 0
    if (seeds := len(errors)) > 1:
        others = [baseline(sizes, np.delete(errors, seed, 0).mean(axis=0), at) for seed in range(seeds)]
        reach = stats.t.ppf(0.975, seeds - 1) * np.sqrt((seeds - 1) * np.var(others))
    return {"estimate": estimate, "low": max(0, estimate - reach), "high": estimate + reach}


def as_points(sizes: np.ndarray, errors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The size, error and seed of each point of `errors` (seeds, sizes)."""
    return np.tile(sizes, len(errors)), errors.ravel(), np.repeat(np.arange(len(errors)), len(sizes))


def ends(made: Forecast, highest: float = np.inf) -> dict[str, float]:
    return {name: min(getattr(made, name), highest) for name in ("estimate", "low", "high")}


def contexts(curve: RealCurve, largest: float) -> dict[str, Context]:
    known = (largest, np.arange(len(curve.errors)), curve.usual_siblings)
    inferred = {INFERRED: curve.context(*known, is_inferred=True)} if curve.error_rates else {}
    return {INFORMED: curve.context(*known)} | inferred | {ALONE: NOTHING}


def trials(curve: RealCurve) -> Iterator[dict]:
    at = curve.sizes[-1]
    is_seen = curve.sizes <= at / REACH
    sizes = curve.sizes[is_seen]
    errors = curve.errors[:, is_seen]
    if len(sizes) < 3 or not errors.any():
        return
    size, error, seed = as_points(sizes, errors)
    truth = curve.errors[:, -1].mean()
    facts = {"source": curve.source, "dataset": curve.dataset, "learner": curve.learner, "truth": truth}
    facts["is_smooth"] = Observed.of(size, error, seed).roughness() < SMOOTH
    # The report cuts an error rate's interval off at 1.
    highest = np.inf if curve.source in ("lcdb_logloss", "regression_mse") else 1
    for method, context in contexts(curve, sizes[-1]).items():
        start = time.perf_counter()
        made = forecast(size, error, at, seed, context=context)
        yield facts | {"method": method, "milliseconds": 1e3 * (time.perf_counter() - start)} | ends(made, highest)
    for method, baseline in BASELINES.items():
        yield facts | {"method": method} | jackknifed(baseline, sizes, errors, at)


def false_promises(curve: RealCurve) -> list[bool]:
    """For an error rate that has stopped falling, whether a size is named for half its best error."""
    means = curve.errors.mean(axis=0)
    earlier = means[curve.sizes <= curve.sizes[-1] / REACH]
    if curve.source != "lcdb_error" or len(earlier) < 3 or means[-1] <= max(0.02, 0.98 * earlier[-1]):
        return []
    context = contexts(curve, curve.sizes[-1])[INFORMED]
    outlook = Outlook.of(*as_points(curve.sizes, curve.errors), context=context)
    return [bool(np.isfinite(outlook.needed(means.min() / 2).n))] if means.min() else []


def tried(curves: list[RealCurve]) -> tuple[list[dict], list[bool]]:
    rows = [row for curve in curves for row in trials(curve)]
    return rows, [promise for curve in curves for promise in false_promises(curve)]


def cross_validated(curves: list[RealCurve]) -> tuple[list[dict], list[bool]]:
    from fit_forecaster import fit, make_examples

    examples = make_examples(curves)
    families = np.random.default_rng(1).permutation(sorted({curve.family for curve in curves}))
    rows, promises = [], []
    for fold in range(FOLDS):
        held_out = frozenset(families[fold::FOLDS])
        with patch("relurates.curves.forecast.fitted_networks", return_value=fit(examples, held_out)):
            own_rows, own_promises = tried([curve for curve in curves if curve.family in held_out])
        rows += own_rows
        promises += own_promises
    return rows, promises


def scores(rows: pd.DataFrame) -> pd.DataFrame:
    outside = np.maximum(0, np.maximum(rows["low"] - rows["truth"], rows["truth"] - rows["high"]))
    each = {
        "mean absolute error": (rows["estimate"] - rows["truth"]).abs(),
        "coverage": outside == 0,
        "width": rows["high"] - rows["low"],
        "interval score": rows["high"] - rows["low"] + 40 * outside,
    }
    table = pd.DataFrame(each).groupby(rows["method"], sort=False).mean()
    table["median upper / lower"] = (rows["high"] / rows["low"]).groupby(rows["method"]).median()
    return table.assign(curves=rows["method"].value_counts())


def vision_curves(folder: Path) -> list[pd.DataFrame]:
    points = read(folder, "scaling_vision").rename(columns={"Seen Examples": "n", "Loss": "error"})
    return [curve.sort_values("n") for _, curve in points.groupby(["Task", "Model"])]


def vision_trials(curves: list[pd.DataFrame]) -> pd.DataFrame:
    rows = []
    for curve in curves:
        at, truth = curve[["n", "error"]].iloc[-1]
        seen = curve[curve["n"] <= at / REACH]
        if seen["n"].nunique() >= 3:
            rows.append({"method": ALONE, "truth": truth} | ends(forecast(seen["n"], seen["error"], at), 1))
    return pd.DataFrame(rows)


def vision_miss(curves: list[pd.DataFrame]) -> float:
    """The mean of each curve's root mean squared log error, with its authors' split."""
    misses = []
    for curve in curves:
        seen = curve[curve["Training"] == 1]
        hidden = curve[curve["Training"] == 0]
        made = forecast(seen["n"], seen["error"], hidden["n"])
        misses.append(np.sqrt(np.mean(np.log(made.estimate / hidden["error"]) ** 2)))
    return float(np.mean(misses))


def power_law_misses() -> pd.Series:
    rng = np.random.default_rng(1)
    rows = []
    for count, step, seeds, noise in DESIGNS * 100:
        sizes = 16 * step ** np.arange(count)
        exponent = rng.uniform(0.2, 1)
        errors = sizes**-exponent * np.exp(noise * rng.normal(size=(seeds, count)) - noise**2 / 2)
        at = REACH * sizes[-1]
        size, error, seed = as_points(sizes, errors)
        estimates = {name: baseline(sizes, errors.mean(axis=0), at) for name, baseline in BASELINES.items()}
        rows.append(pd.Series({ALONE: forecast(size, error, at, seed).estimate} | estimates) / at**-exponent)
    return np.log(pd.DataFrame(rows)).abs().median().rename("median |log(forecast / truth)|")


def groups_of(results: pd.DataFrame, folder: Path) -> dict[str, pd.DataFrame]:
    headline = read(folder, "open")[["dataset", "learner"]].drop_duplicates().astype(object)
    groups = {"open": results[results["source"] == "lcdb_error"].merge(headline)}
    return groups | dict(iter(results.groupby("source"))) | {"smooth": results[results["is_smooth"]]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shipped", action="store_true")
    options = parser.parse_args()
    trial_rows, promised = (tried if options.shipped else cross_validated)(real_curves(options.folder))
    results = pd.DataFrame(trial_rows)
    vision = vision_curves(options.folder)
    for name, group in (groups_of(results, options.folder) | {"vision": vision_trials(vision)}).items():
        print(f"{name}\n\n{scores(group).to_markdown(floatfmt='.4f')}\n")
    print(f"simulated power laws\n\n{power_law_misses().to_markdown(floatfmt='.2f')}\n")
    print(f"The root mean squared log error on the vision curves' own split is {vision_miss(vision):.4f}.")
    print(f"A finite size for half a plateau's best error: {sum(promised)} of {len(promised)} curves.")
    print(f"One forecast takes {results['milliseconds'].median():.1f} ms.")
