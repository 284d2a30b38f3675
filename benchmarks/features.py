"""Time what users call, through the command, a config and the Python API, at a usual size and at ten times that.

python benchmarks/features.py [FEATURE...]
"""

import sys
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from common import CORES, timed, workflow
from scaling import Cases, Work, main

import relurates

RNG = np.random.default_rng(1)
KERAS_FILE = """
import keras

def build(dim):
    model = keras.Sequential([keras.Input((dim,)), keras.layers.Dense(32, "relu"), keras.layers.Dense(1, "sigmoid")])
    model.compile("adam", "binary_crossentropy")
    return model
"""
PIPELINE_FILE = """
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

def build():
    steps = (SimpleImputer(), ["x0", "x1", "x2"]), (OneHotEncoder(handle_unknown="ignore"), ["region"])
    return make_pipeline(make_column_transformer(*steps), LogisticRegression())
"""


def write_orders(rows: int, path: Path) -> Path:
    """A shop's export, with an id, numbers with gaps, categories, a date, and three labels to choose from."""
    numbers = RNG.normal(size=(rows, 8))
    region = RNG.zipf(1.5, rows) % 40
    score = np.sin(2 * numbers[:, 0]) + numbers[:, 1] * numbers[:, 2] + region % 3 + RNG.normal(0, 0.3, rows)
    frame = pd.DataFrame(numbers.round(4)).add_prefix("x").mask(RNG.random(numbers.shape) < 0.02)
    frame.insert(0, "order_id", RNG.permutation(rows))
    frame["region"] = [f"region {number}" for number in region]
    frame["express"] = RNG.choice(["yes", "no"], rows)
    frame["placed"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(RNG.integers(1500, size=rows), "D")
    labels = {"returned": score > 2, "grade": pd.qcut(score, 8, labels=list("ABCDEFGH")), "value": score.round(3)}
    frame["label"] = labels[path.stem]
    writers = {".csv": frame.to_csv, ".xlsx": frame.to_excel, ".parquet": frame.to_parquet}
    writers[path.suffix](path, index=False)
    return path


def curve(file: str, rows: int, folder: Path, options: str = "") -> Work:
    program = str(Path(sys.executable).with_name("relurates"))
    table = [str(write_orders(rows, folder / file)), "--label", "label", *options.split()]
    return partial(timed, [program, "curve", *table, "--results", str(folder / "results"), "--cores", str(len(CORES))])


def curve_again(rows: int, folder: Path, options: str = "") -> Work:
    first = curve("returned.csv", rows, folder)
    first()
    return partial(timed, [*first.args[0], *options.split()])


def own_pipeline(rows: int, folder: Path) -> Work:
    (folder / "pipeline.py").write_text(PIPELINE_FILE)
    return curve("returned.csv", rows, folder, f"--learner {folder / 'pipeline.py'}")


def margin_config(problem: dict, folder: Path, *targets: str, **keys: object) -> Work:
    config = {"studies": ["margin"], "margin": {"run": ["own"], "problems": {"own": problem}} | keys}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return partial(timed, workflow(folder / "config.yaml", folder / "results", *targets, with_yardsticks=True))


def curve_config(problem: dict, folder: Path, *targets: str, **keys: object) -> Work:
    config = {"studies": ["curve"], "curve": {"problems": {"own": problem}} | keys}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return partial(timed, workflow(folder / "config.yaml", folder / "results", *targets))


def python_call(rows: int, folder: Path, is_second: bool = False) -> Work:
    frame = pd.read_parquet(write_orders(rows, folder / "returned.parquet"))
    call = partial(relurates.learning_curve, frame, "label", cores=len(CORES))
    if is_second:
        call()
    return lambda: call()._repr_html_()


def orders(rows: int, folder: Path, **keys: object) -> dict:
    return {"path": str(write_orders(rows, folder / "returned.csv")), "label": "label", "seeds": 3} | keys


def table_margin(rows: int, folder: Path) -> Work:
    return margin_config(orders(rows, folder, gammas=["natural", 1]), folder)


def saved_networks(rows: int, folder: Path) -> Work:
    return curve_config(orders(rows, folder), folder, keep_models=True)


def forest(rows: int, folder: Path) -> Work:
    learner = {"estimator": "sklearn.ensemble.RandomForestClassifier"}
    return curve_config(orders(rows, folder), folder, variants={"forest": {"learner": learner}})


def keras_file(rows: int, folder: Path) -> Work:
    (folder / "model.py").write_text(KERAS_FILE)
    learner = {"path": str(folder / "model.py"), "fit_options": {"epochs": 10}}
    return curve_config(orders(rows, folder), folder, variants={"own": {"learner": learner}})


def noisy_wave(size: int, folder: Path) -> Work:
    grid = {"gammas": [4], "sizes": [size // 16, size // 4, size], "seeds": 3}
    return margin_config({"kind": "horizon", "boundary": "wave", "dim": 10, "noise": 0.05} | grid, folder)


def load_table(ending: str, rows: int, folder: Path) -> Work:
    warnings.simplefilter("ignore")  # that the id is left out
    return partial(relurates.load_table, write_orders(rows, folder / f"grade{ending}"), "label")


def model_inputs(rows: int, folder: Path) -> Work:
    features, _ = load_table(".parquet", rows, folder)()
    return partial(relurates.model_inputs, features)


def open_cell(rows: int, folder: Path) -> Work:
    problem = orders(rows, folder, sizes=[rows // 2], seeds=1)
    curve_config(problem, folder, f"{folder}/results/curve/cells.csv", training={"max_epochs": 1})()
    [path] = relurates.load_results(folder / "results")["curve"]["cells"]["path"]
    return lambda: relurates.open_cell(path).evaluate(lambda x: x[:, 0])


def stored(name: str, cells: int, folder: Path) -> Work:
    from stages import aggregation

    aggregation(cells, folder)()
    return partial(getattr(relurates, name), folder)


def on_curve(name: str, cells: int, folder: Path, **arguments: object) -> Work:
    """Ten sizes, and as many seeds as make so many `cells`."""
    sizes = np.tile(100 * 2 ** np.arange(10), cells // 10)
    risks = (0.05 + sizes**-0.4) * RNG.lognormal(0, 0.1, cells)
    return partial(getattr(relurates, name), sizes, risks, seed=np.arange(cells) // 10, **arguments)


def estimate_margin(points: int, folder: Path) -> Work:
    return partial(relurates.estimate_margin, RNG.random(points) ** 0.4)


FEATURES: Cases = {
    "`curve`, two classes": (5000, "rows", partial(curve, "returned.csv")),
    "`curve`, eight classes from Excel": (5000, "rows", partial(curve, "grade.xlsx")),
    "`curve --measure balanced --target --budget`": (
        5000,
        "rows",
        partial(curve, "returned.csv", options="--measure balanced --target 0.05 --budget 1000000"),
    ),
    "`curve --group`, 1,500 groups at most": (5000, "rows", partial(curve, "returned.csv", options="--group placed")),
    "`curve --time`": (5000, "rows", partial(curve, "returned.csv", options="--time placed")),
    "`curve --learner`, a pipeline": (5000, "rows", own_pipeline),
    "`curve` again, with `--measure auc`": (5000, "rows", partial(curve_again, options="--measure auc")),
    "`curve`, regression": (2000, "rows", partial(curve, "value.csv")),
    "`curve --all-models`": (2000, "rows", partial(curve, "value.csv", options="--all-models")),
    "`curve` again, with nothing to do": (5000, "rows", curve_again),
    "`learning_curve`, shown in a notebook": (5000, "rows", python_call),
    "`learning_curve`, a second call": (5000, "rows", partial(python_call, is_second=True)),
    "config: a table's margin": (5000, "rows", table_margin),
    "config: `keep_models`": (5000, "rows", saved_networks),
    "config: a random forest": (5000, "rows", forest),
    "config: a Keras model": (5000, "rows", keras_file),
    "config: a wave with label noise": (5000, "points", noisy_wave),
    "`load_table`, CSV": (50_000, "rows", partial(load_table, ".csv")),
    "`load_table`, Parquet": (50_000, "rows", partial(load_table, ".parquet")),
    "`load_table`, Excel": (5000, "rows", partial(load_table, ".xlsx")),
    "`model_inputs`": (50_000, "rows", model_inputs),
    "`open_cell` and `evaluate`": (50_000, "rows", open_cell),
    "`load_results`": (8700, "cells", partial(stored, "load_results")),
    "`load_cells`": (8700, "cells", partial(stored, "load_cells")),
    "`fit_rate`": (300, "cells", partial(on_curve, "fit_rate")),
    "`forecast`": (300, "cells", partial(on_curve, "forecast", at=[10**5, 10**6])),
    "`needed_size`": (300, "cells", partial(on_curve, "needed_size", target=0.055)),
    "`estimate_margin`": (400_000, "points", estimate_margin),
}

if __name__ == "__main__":
    main(FEATURES, "feature")
