"""How often a simulated table gets the split that it needs: python benchmarks/splits.py [TABLES]"""

import sys
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.loading import load

SIZES = (150, 1000, 20_000)
Draw = Callable[[int, np.random.Generator], pd.DataFrame]


def labelled(values: np.ndarray, rng: np.random.Generator) -> pd.DataFrame:
    """The last column is the label's noise. Half of the tables have classes."""
    frame = pd.DataFrame(values[:, :-1], columns=list("abcde"))
    y = frame["a"] + frame["b"] ** 2 + rng.choice([0.3, 1]) * values[:, -1]
    return frame.assign(y=y > 1 if rng.random() < 0.5 else y)


def independent(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    return labelled(rng.normal(size=(rows, 6)), rng)


def dates(rows: int) -> pd.DatetimeIndex:
    return pd.date_range("1960-01-01", periods=rows)


def series(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each column keeps 95% of its last value."""
    return labelled(lfilter([(1 - 0.95**2) ** 0.5], [1, -0.95], rng.normal(size=(rows, 6)), axis=0), rng)


def subjects(rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Five neighbouring rows each, which have 90% of their variance in common."""
    shared = rng.normal(size=(rows // 5, 6)).repeat(5, axis=0)
    return labelled(0.9**0.5 * shared + 0.1**0.5 * rng.normal(size=shared.shape), rng)


CASES: dict[str, tuple[Draw, str]] = {
    "independent, sorted by the label": (lambda *size: independent(*size).sort_values("y"), "random"),
    "independent, sorted by a feature": (lambda *size: independent(*size).sort_values("a"), "random"),
    "independent, in the order of a date": (lambda rows, rng: independent(rows, rng).assign(on=dates(rows)), "random"),
    "independent, with a date that is a cause": (
        lambda rows, rng: independent(rows, rng).sort_values("a").assign(a=dates(rows)).sort_index(),
        "random",
    ),
    "a series with its date": (lambda rows, rng: series(rows, rng).assign(on=dates(rows)), "time"),
    "a series without it": (series, "stretches"),
    "subjects without an id": (subjects, "stretches"),
}


def main(count: int) -> None:
    print(f"| table | needs | {' | '.join(f'{rows:,} rows' for rows in SIZES)} |\n|{' --- |' * (2 + len(SIZES))}")
    keys = TableKeys.model_validate({"path": "simulated", "label": "y"})
    for title, (draw, needed) in CASES.items():
        shares = []
        for rows in SIZES:
            frames = (draw(rows, np.random.default_rng(seed)) for seed in range(count))
            chosen = [load(keys, None, {"path": frame}).structure.split for frame in frames]
            shares.append(f"{chosen.count(needed) / count:.0%}")
        print(f"| {title} | `{needed}` | {' | '.join(shares)} |", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40)
