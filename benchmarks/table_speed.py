"""Time `relurates curve` from its start to the report, beside scikit-learn's `learning_curve` on the same cores.

python benchmarks/table_speed.py [ROWS ...]
"""

import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import CORES, timed
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedShuffleSplit, learning_curve
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import relurates

PEERS = {
    "linear": LogisticRegression(max_iter=1000),
    "boosting": HistGradientBoostingClassifier(),
    "default": MLPClassifier(),
}


def write_table(rows: int, path: Path) -> None:
    """Eighteen columns of numbers and two of categories, with clustered classes and 5% of random labels."""
    x, y = make_classification(rows, 20, n_informative=10, n_clusters_per_class=4, flip_y=0.05, random_state=0)
    frame = pd.DataFrame(x.round(4)).add_prefix("x")
    for name in ("x0", "x1"):
        frame[name] = pd.qcut(frame[name], 5, labels=list("abcde"))
    frame.assign(outcome=y).to_csv(path, index=False)


def with_scikit_learn(path: Path, sizes: list[int], seeds: int) -> dict[str, float]:
    """Each learner's error at the largest size."""
    frame = pd.read_csv(path)
    labels = frame.pop("outcome")
    encoder = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), make_column_selector(dtype_exclude="number")),
    )
    splits = StratifiedShuffleSplit(seeds, train_size=sizes[-1], random_state=0)
    errors = {}
    for name, estimator in PEERS.items():
        pipeline = make_pipeline(encoder, estimator)
        with warnings.catch_warnings(action="ignore"):
            *_, scores = learning_curve(pipeline, frame, labels, train_sizes=sizes, cv=splits, n_jobs=len(CORES))
        errors[name] = 1 - np.mean(scores[-1])
    return errors


def measure(rows: int, folder: Path) -> str:
    path = folder / "table.csv"
    write_table(rows, path)
    command = [str(Path(sys.executable).with_name("relurates")), "curve", str(path), "--label", "outcome"]
    ours, _ = timed([*command, "--results", str(folder / "results"), "--cores", str(len(CORES))])
    curves = relurates.load_results(folder / "results")["curve"]["curves"]
    started = time.perf_counter()  # its imports are left out, in its favour
    errors = with_scikit_learn(path, sorted(set(curves["n"])), int(curves["seeds"].max()))
    theirs = time.perf_counter() - started
    last = curves.query("n == n.max()").set_index("variant")["risk"]
    pairs = [f"{last[name]:.4f}, {errors[name]:.4f}" for name in PEERS]
    return f"| {rows:,} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} | {' | '.join(pairs)} |"


if __name__ == "__main__":
    print("| rows | relurates s | scikit-learn s | ratio | linear | boosting | network, `MLPClassifier` |")
    for rows in map(int, sys.argv[1:] or (1000, 100_000)):
        with tempfile.TemporaryDirectory() as name:
            print(measure(rows, Path(name)), flush=True)
