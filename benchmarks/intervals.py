"""How often the 95% interval of curves.csv holds the true score, on simulated tables.

python benchmarks/intervals.py [TABLES]

Each table goes through the package's own splits, measures and intervals, with a linear model at the largest size. The
truth is that model's mean score over fresh training sets of the same size, on a very large fresh test set.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit
from sklearn.tree import DecisionTreeClassifier

from relurates.curves.measured import MeasuredCurves
from relurates.curves.two_sided import netted
from relurates.data.splits.kinds.time import ORIGINS
from relurates.data.splits.split import Split
from relurates.data.tabular.table import LoadedTable
from relurates.measures.measure import Measure
from relurates.measures.predictions import Predictions

Data = tuple[np.ndarray, np.ndarray, np.ndarray]  # x, y, and each row's subject or time
Draw = Callable[[int, np.random.Generator], Data]  # of so many independent rows, subjects or times
WEIGHTS = np.array([1, 0.5, -0.5, 0, 0])
TEST_FRACTION = 0.2
SEEDS = 10


def classes_from(signal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return (rng.random(len(signal)) < expit(signal)).astype(int)


def independent(label: Callable[[np.ndarray, np.random.Generator], np.ndarray], copies: int = 1) -> Draw:
    def draw(count: int, rng: np.random.Generator) -> Data:
        x = rng.normal(size=(count, len(WEIGHTS)))
        rows = np.repeat(np.arange(count), copies)
        return x[rows], label(x @ WEIGHTS, rng)[rows], rows

    return draw


def subjects(has_classes: bool) -> Draw:
    """From 1 to 19 rows each. Half of the features' variance, and most of the noise, belongs to the subject."""

    def draw(count: int, rng: np.random.Generator) -> Data:
        subject = np.repeat(np.arange(count), rng.integers(1, 20, count))
        x = (rng.normal(size=(count, len(WEIGHTS)))[subject] + rng.normal(size=(len(subject), len(WEIGHTS)))) / 2**0.5
        y = x @ WEIGHTS + rng.normal(size=count)[subject] + 0.5 * rng.normal(size=len(subject))
        return x, (y > 0).astype(int) if has_classes else y, subject

    return draw


def series(has_classes: bool, memory: float) -> Draw:
    """The features and the noise each keep this share of their last value."""

    def draw(count: int, rng: np.random.Generator) -> Data:
        shocks = rng.normal(size=(count + 500, len(WEIGHTS) + 1))
        walks = lfilter([(1 - memory**2) ** 0.5], [1, -memory], shocks, axis=0)[500:]
        y = walks[:, 1:] @ WEIGHTS + walks[:, 0]
        return walks[:, 1:], (y > 0).astype(int) if has_classes else y, np.arange(count)

    return draw


def normal(signal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return signal + rng.normal(size=len(signal))


def log_normal(signal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Its logarithm has the standard deviation 1."""
    return np.exp(normal(signal, rng) / np.sqrt(1 + WEIGHTS @ WEIGHTS))


def rare(signal: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """About 5% of the rows."""
    return classes_from(signal - 3.5, rng)


@dataclass(frozen=True)
class Case:
    title: str
    draw: Draw
    count: int
    measures: str
    split: str = "random"
    given_test: int = 0
    has_tree: bool = False  # in place of the linear model, as a learner that is less stable


CASES = [
    Case(
        "300 rows, two classes", independent(classes_from), 300, "error auc log_loss brier macro_f1 calibration_slope"
    ),
    Case("the same, with a decision tree", independent(classes_from), 300, "error auc", has_tree=True),
    Case("300 rows, a normal label", independent(normal), 300, "mse rmse mae r2"),
    Case("300 rows, a log-normal label", independent(log_normal), 300, "mse rmse mae r2"),
    Case("3,000 rows, a log-normal label", independent(log_normal), 3000, "mse"),
    Case("200 rows, each three times", independent(classes_from, copies=3), 200, "error auc"),
    Case("500 rows, 5% of one class", independent(rare), 500, "auc brier"),
    Case("the same, with balanced classes", independent(rare), 500, "balanced"),
    Case("15 subjects", subjects(has_classes=False), 15, "mse", "group"),
    Case("40 subjects", subjects(has_classes=False), 40, "mse r2", "group"),
    Case("40 subjects, two classes", subjects(has_classes=True), 40, "error auc", "group"),
    Case("the same, with a decision tree", subjects(has_classes=True), 40, "error auc", "group", has_tree=True),
    Case("1,000 times, memory 0.9", series(False, 0.9), 1000, "mse", "time"),
    Case("1,000 times, memory 0.98", series(False, 0.98), 1000, "mse", "time"),
    Case("1,000 times, memory 0.9, two classes", series(True, 0.9), 1000, "error auc", "time"),
    Case("300 rows, and a test set of 100", independent(classes_from), 400, "error auc", given_test=100),
]


def fitted(case: Case, x: np.ndarray, y: np.ndarray) -> Callable[[np.ndarray], dict[str, np.ndarray]]:
    """Ridge regression, or logistic regression by Newton's method. It gives the outputs that measures take."""
    if case.has_tree:
        tree = DecisionTreeClassifier(min_samples_leaf=5, random_state=0).fit(x, y)
        return lambda points: {"classes": tree.predict(points), "probabilities": tree.predict_proba(points)}
    design = np.column_stack([np.ones(len(x)), x])
    penalty = np.diag([1e-3, *np.ones(x.shape[1])])
    if y.dtype == float:
        weights = np.linalg.solve(design.T @ design + penalty, design.T @ y)
        return lambda points: {"numbers": weights[0] + points @ weights[1:]}
    weights = np.zeros(design.shape[1])
    for _ in range(8):
        chances = expit(design @ weights)
        curvature = design.T @ (design * (chances * (1 - chances))[:, None]) + penalty
        weights += np.linalg.solve(curvature, design.T @ (y - chances) - penalty @ weights)

    def outputs(points: np.ndarray) -> dict[str, np.ndarray]:
        chances = expit(weights[0] + points @ weights[1:])
        threshold = y.mean() if case.measures == "balanced" else 0.5  # as the built-in network has it
        return {"classes": (chances > threshold).astype(int), "probabilities": np.column_stack([1 - chances, chances])}

    return outputs


def true_scores(case: Case, measures: list[Measure], rng: np.random.Generator) -> np.ndarray:
    size = case.count - case.given_test if case.given_test else round((1 - TEST_FRACTION) * case.count)
    scores = []
    for _ in range(200):
        x, y, units = case.draw(3000 if case.split == "group" else 30_000, rng)
        predictions = Predictions(units, y, units % 2, fitted(case, *case.draw(size, rng)[:2])(x))
        estimates = [predictions.estimate(measure) for measure in measures]
        scores.append(
            [own.get("score", m.scale.score(own["risk"])) for m, own in zip(measures, estimates, strict=True)]
        )
    return np.mean(scores, axis=0)


def cells_of(case: Case, measures: list[Measure], rng: np.random.Generator) -> list[pd.DataFrame]:
    """Those of one simulated table, for each measure."""
    x, y, units = case.draw(case.count, rng)
    is_test = np.arange(len(y)) >= len(y) - case.given_test
    labels = pd.Series(y, dtype=float if y.dtype == float else "category")
    table = LoadedTable(pd.DataFrame(x), labels, {}, {}, {}, is_test, pd.DataFrame(), units=units)
    split = Split.kinds()[case.split]()
    rows: list[list[dict]] = [[] for _ in measures]
    for seed in range(ORIGINS if case.split == "time" else SEEDS):
        sides = split.sides(table, TEST_FRACTION, seed)
        outputs = fitted(case, x[sides.train], y[sides.train])(x[sides.test])
        predictions = Predictions(sides.test, y[sides.test], split.clusters(table, sides.test), outputs)
        for own, measure in zip(rows, measures, strict=True):
            own.append({"variant": "linear", "n": 1, "seed": seed, "yardstick": False} | predictions.estimate(measure))
    return [pd.DataFrame(own) for own in rows]


def intervals(case: Case, measure: Measure, tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Each table stands in as one size of a curve, so that all are worked out at once."""
    cells = pd.concat([own.assign(n=number) for number, own in enumerate(tables)], ignore_index=True)
    cells = netted(cells, measure.scale) if measure.scale.is_two_sided else cells
    share = 1 if case.given_test else 0 if case.split == "time" else TEST_FRACTION
    return MeasuredCurves(cells=cells, scale=measure.scale, problem="", test_fraction=share).table


def main(count: int) -> None:
    print("| table | measure | covered | width, in standard deviations of the estimate |\n| --- | --- | --- | --- |")
    for number, case in enumerate(CASES):
        rng = np.random.default_rng([1, number])
        measures = [Measure.kinds()[kind]() for kind in case.measures.split()]
        truths = true_scores(case, measures, rng)
        tables = zip(*(cells_of(case, measures, rng) for _ in range(count)), strict=True)
        for measure, truth, own in zip(measures, truths, tables, strict=True):
            table = intervals(case, measure, list(own))
            covered = ((table["score_low"] <= truth) & (truth <= table["score_high"])).mean()
            width = (table["score_high"] - table["score_low"]).median() / table["score"].std()
            print(f"| {case.title} | `{measure.kind}` | {covered:.1%} | {width:.1f} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 1000)
