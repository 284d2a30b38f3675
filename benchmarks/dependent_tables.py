"""Hold the default split against scikit-learn's, on public tables whose rows depend on each other.

python benchmarks/dependent_tables.py FOLDER      # a folder with the files of TABLES, as their mirrors ship them

relurates is told the label and how to read the file. scikit-learn is told the subjects or the order too.
"""

import sys
import warnings
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.model_selection import GroupKFold, KFold, TimeSeriesSplit, cross_val_score

import relurates

# For each file: its label, its other keys, and the column of its subjects with the pattern of a subject's name.
TABLES: dict[str, tuple[str, dict[str, Any], tuple[str, str] | None]] = {
    "parkinsons_updrs.data": ("total_UPDRS", {"ignore": ["motor_UPDRS"]}, ("subject#", "(.*)")),
    "Data_Cortex_Nuclear.xls": ("class", {"ignore": ["Genotype", "Treatment", "Behavior"]}, ("MouseID", "(.*)_")),
    "parkinsons.data": ("status", {}, ("name", "(.*)_")),
    "vowel-context.data": ("14", {"header": False, "ignore": ["1", "2"]}, ("2", "(.*)")),
    "oasis_longitudinal.csv": ("Group", {"ignore": ["CDR", "MRI ID"]}, ("Subject ID", "(.*)")),
    "SeoulBikeData.csv": ("Rented Bike Count", {"encoding": "latin-1"}, None),
    "AirQualityUCI.csv": ("CO(GT)", {}, None),
    "garments_worker_productivity.csv": ("actual_productivity", {}, None),
    "datatraining.txt": ("Occupancy", {}, None),
}


def with_scikit_learn(path: Path, label: str, keys: dict, subjects: tuple[str, str] | None, is_mse: bool) -> list:
    """Boosting's error under random folds, and under the honest ones. It gets no id and no date."""
    name, pattern = subjects or ("", "")
    kept = {"ignore": [other for other in keys.get("ignore", ()) if other != name], "keep": [name] if name else []}
    with warnings.catch_warnings(action="ignore"):
        features, labels = relurates.load_table(path, label, split="random", **(keys | kept))
    honest: dict[str, Any] = {"cv": TimeSeriesSplit(5, test_size=len(labels) // 15)}
    if subjects:
        groups = features.pop(name).astype(str).str.extract(pattern)[0]
        honest = {"cv": GroupKFold(5, shuffle=True, random_state=0), "groups": groups}
    x = pd.get_dummies(features.select_dtypes(exclude="datetime"))
    model = HistGradientBoostingRegressor() if is_mse else HistGradientBoostingClassifier()
    scoring, best = ("neg_mean_squared_error", 0) if is_mse else ("accuracy", 1)
    splits = [{"cv": KFold(5, shuffle=True, random_state=0)}, honest]
    return [best - cross_val_score(model, x, labels, scoring=scoring, **split).mean() for split in splits]


def digits(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"


def main(folder: Path) -> None:
    print("| table | split | relurates [95%] | scikit-learn, honest | scikit-learn, random |\n|" + " --- |" * 5)
    for file, (label, keys, subjects) in TABLES.items():
        learners = {"boosting": {"learner": {"kind": "boosting"}}}
        curves = relurates.learning_curve(folder / file, label, learners, yardsticks=[], **keys)
        last = curves.table.iloc[-1]
        first = curves.cells.iloc[0]
        random, honest = with_scikit_learn(folder / file, label, keys, subjects, first["measure"] == "mse")
        ours = f"{digits(last['risk'])} [{digits(last['risk_low'])} to {digits(last['risk_high'])}]"
        print(f"| `{file}` | `{first['split']}` | {ours} | {digits(honest)} | {digits(random)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
