"""Hold `relurates curve` against a plain scikit-learn logistic regression on public tables.

python benchmarks/tables.py FOLDER      # a folder with the files of LABELS, as their mirrors ship them
"""

import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import pandas as pd
from common import ROOT
from sklearn import datasets
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import ShuffleSplit, StratifiedShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import relurates

# A number stands for a file without a header.
LABELS: dict[str, str | int] = {
    "adult-test.csv": 15,
    "bank.csv": "y",
    "diabetes.csv": "Outcome",
    "diabetes.arff": "class",
    "german.data": 21,
    "Heart.csv": "AHD",
    "heart_scale": "y",
    "iris.csv.gz": 5,
    "kaggle-cancer.csv": "diagnosis",
    "mammography.csv": 7,
    "Raisin_Dataset.xlsx": "Class",
    "sonar.csv": 61,
    "synth.te.csv": "yc",
    "wdbc.data": 2,
    "concrete.csv": "compressive_strength",
}
REGRESSIONS = {"concrete.csv", "progression.csv"}


def plain_linear_error(path: Path, label: str | int, size: int, is_regression: bool) -> float:
    """With scikit-learn's own encoding, and 30 splits of its own."""
    with warnings.catch_warnings(action="ignore"):
        features, labels = relurates.load_table(
            path, label, split="random", header=False if isinstance(label, int) else None
        )
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
    )
    if is_regression:
        model = make_pipeline(encoder, LinearRegression())
        splits = ShuffleSplit(30, train_size=size, random_state=0)
        return -cross_val_score(model, features, labels, cv=splits, scoring="neg_mean_squared_error").mean()
    model = make_pipeline(encoder, LogisticRegression(max_iter=1000))
    return (
        1
        - cross_val_score(
            model, features, labels, cv=StratifiedShuffleSplit(30, train_size=size, random_state=0)
        ).mean()
    )


def measure(path: Path, label: str | int, results: Path) -> str:
    started = time.perf_counter()
    command = [str(Path(sys.executable).with_name("relurates")), "curve", str(path), "--label", str(label)]
    command += ["--split", "random", "--results", str(results), *(["--no-header"] if isinstance(label, int) else [])]
    command += ["--measure", "mse" if path.name in REGRESSIONS else "error"]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    seconds = time.perf_counter() - started
    tables = relurates.load_results(results)["curve"]
    last = tables["curves"].query("n == n.max()").set_index("variant")
    size = int(last["n"].max())
    plain = plain_linear_error(path, label, size, path.name in REGRESSIONS)
    risks = [*last["risk"][["constant", "boosting", "linear", "default"]], plain]
    row = [f"`{path.name}`", f"{size:,}", *(f"{risk:.3g}" for risk in risks)]
    return f"| {' | '.join(row)} | {risks[3] / risks[2]:.2f} | {seconds:.0f} |"


def main(folder: Path, scratch: Path) -> None:
    files = {folder / name: label for name, label in LABELS.items()}
    # The protocol was chosen on the files above, and not on these.
    for name, load in {
        "digits": datasets.load_digits,
        "wine": datasets.load_wine,
        "progression": datasets.load_diabetes,
    }.items():
        frame: pd.DataFrame = load(as_frame=True).frame
        frame.to_csv(scratch / f"{name}.csv", index=False)
        files[scratch / f"{name}.csv"] = "target"
    files[ROOT / "examples/penguins.csv"] = "sex"
    print("| table | n | constant | boosting | linear | network | plain linear | network / linear | s |")
    for path, label in files.items():
        print(measure(path, label, scratch / "results" / path.name), flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(name))
