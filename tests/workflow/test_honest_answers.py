"""Whole answers on subjects, time, rare outcomes and users' own pipelines, against scikit-learn."""

import joblib
import numpy as np
import pandas as pd
import pytest
from project import curve
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import GridSearchCV, GroupKFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import relurates as rr
from relurates.learners.scikit import fit_estimator
from relurates.problems.curve_table import CurveTable
from relurates.problems.table_rows import TableRows

OWN_MODEL = """
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def build():
    return make_pipeline(make_column_transformer(("passthrough", ["a", "b"])), LogisticRegression())
"""


def last(curves):
    return curves.table.query("n == n.max()").set_index("variant")


def visits(count=60):
    rng = np.random.default_rng(0)
    who = rng.permutation(np.repeat(np.arange(count), 6))
    x = rng.normal(size=(count, 3))[who] + rng.normal(size=(len(who), 3)) / 10
    ill = (rng.random(count) < expit(x[np.unique(who, return_index=True)[1], 0]))[who]
    return pd.DataFrame(x, columns=list("abc")).assign(patient_id=who, ill=ill)


def test_the_error_is_that_on_new_patients_and_the_answer_counts_patients():
    frame = visits()
    learner = KNeighborsClassifier(1)
    curves = rr.learning_curve(frame, "ill", {"near": learner}, target=0.3, yardsticks="linear")
    folds = {"cv": GroupKFold(5, shuffle=True, random_state=0), "groups": frame["patient_id"]}
    honest = 1 - cross_val_score(learner, frame[list("abc")], frame["ill"], **folds).mean()
    near = last(curves).loc["near"]
    assert (near["n"], near["rows"]) == (48, 288) and near["risk"] == pytest.approx(honest, abs=0.06) and honest > 0.3
    assert near["risk_high"] - near["risk_low"] > 3 * np.sqrt(honest * (1 - honest) / 60)  # as of 60, and not 360
    assert "with 48 training patients (about 288 rows)" in str(curves) and "You have 60 patients" in str(curves)
    assert last(rr.learning_curve(frame, "ill", {"near": learner}, split="random", sizes=288))["risk"]["near"] < 0.1


@pytest.mark.parametrize("changes", [False, True])
def test_the_error_is_that_on_what_follows_and_a_changing_process_gets_no_forecast(changes):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(900, 2)), columns=["a", "b"]).assign(day=np.arange(900))
    frame["y"] = frame["a"] * np.where(changes & (frame["day"] > 780), -2, 1) + rng.normal(size=900)
    curves = rr.learning_curve(frame, "y", {"line": LinearRegression()}, time="day", yardsticks=[])
    origins = {"cv": TimeSeriesSplit(5, test_size=60), "scoring": "neg_mean_squared_error"}
    expected = -cross_val_score(LinearRegression(), frame[["a", "b"]], frame["y"], **origins).mean()
    assert last(curves)["risk"]["line"] == pytest.approx(expected, rel=1e-3)
    assert curves.forecast([2000])["estimate"].isna().all() == changes
    assert ("There is no forecast for line" if changes else "assumes that the process stays as it is") in str(curves)


def test_a_given_test_set_has_its_own_score_and_sampling_error():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(500, 2)), columns=["a", "b"])
    frame["y"] = frame["a"] + rng.normal(size=500)
    train, test = frame[:400], frame[400:]
    curves = rr.learning_curve(train, "y", {"line": LinearRegression()}, test=test, measure="r2", target=0.9)
    expected = r2_score(test["y"], LinearRegression().fit(train[["a", "b"]], train["y"]).predict(test[["a", "b"]]))
    line = last(curves).loc["line"]
    assert line["score"] == pytest.approx(expected, abs=1e-3) and line["score_high"] - line["score_low"] > 0.2
    assert curves.needed(0.1)["answer"][0] in ("already_met", "measured") and "To reach 0.9" in str(curves)


def test_a_rare_outcome_leads_with_the_auc_and_another_measure_fits_nothing(project):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1500, 6)), columns=list("abcdef"))
    frame["y"] = rng.random(1500) < expit(frame["a"] - 3)
    frame.to_csv(project / "rare.csv", index=False)
    (project / "model.py").write_text(OWN_MODEL)
    command = ["rare.csv", "--label", "y", "--learner", "model.py", "--learner", "sklearn.naive_bayes.GaussianNB"]
    assert "The AUC can show learning" in curve(project, *command)
    tables = rr.load_results(project / "results/rare")["curve"]
    scores = tables["curves"].query("n == 1200").set_index("variant")["score"]
    expected = cross_val_score(LogisticRegression(), frame[["a", "b"]], frame["y"], scoring="roc_auc").mean()
    assert scores["model"] == pytest.approx(expected, abs=0.02) and scores["constant"] == 0.5 < scores["GaussianNB"]
    cell = tables["cells"].query("n == 1200").iloc[0]
    kept = np.load(project / cell["path"].replace(".json", ".predictions.npz"))
    assert 1 - cell["risk"] == pytest.approx(roc_auc_score(frame["y"][kept["rows"]], kept["probabilities"][:, 1]))

    before = project.files()
    assert "The calibration slope with" in curve(project, *command, "--measure", "calibration_slope")
    slopes = rr.load_results(project / "results/rare")["curve"]["curves"].query("variant == 'model' and n == 1200")
    assert slopes["score_low"].item() < 1 < slopes["score_high"].item() and slopes["risk"].item() < 0.15
    assert "The error with" in curve(project, *command, "--target", "0.05")
    assert "may be an AUC or an error" in curve(project, *command, "--target", "0.8", fails=True)
    assert project.files() == before

    (project / cell["path"].replace(".json", ".predictions.npz")).write_bytes(b"PK")
    curve(project, *command)
    assert [path for path, own in project.files().items() if own != before[path]] == [cell["path"]]


def shops(rows=6000):
    """Only the shop tells the label, and there are 400 of them."""
    rng = np.random.default_rng(0)
    shop = rng.integers(400, size=rows)
    frame = pd.DataFrame({"shop": [f"shop {own}" for own in shop], "a": rng.normal(size=rows)})
    return frame.assign(open=rng.random(rows) < 0.5, y=(shop % 2 == 0) ^ (rng.random(rows) < 0.1))


def test_a_pipeline_gets_the_columns_by_name_and_the_baselines_use_a_large_category():
    encoder = make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["shop"]), (StandardScaler(), ["open"]))
    selector = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
    )
    learners = {
        "named": make_pipeline(encoder, LogisticRegression()),
        "searched": GridSearchCV(
            make_pipeline(selector, LogisticRegression()), {"logisticregression__C": [1, 3]}, cv=2
        ),
        "own": make_pipeline(
            FunctionTransformer(lambda rows: rows[["shop"]]),
            OneHotEncoder(handle_unknown="ignore"),
            LogisticRegression(),
        ),
        "encoded": make_pipeline(FunctionTransformer(lambda points: points[:, :]), LogisticRegression()),
    }
    risks = last(rr.learning_curve(shops(), "y", learners, sizes=4800, seeds=1))["risk"]
    assert risks.drop("constant").max() < 0.14


def test_a_small_sample_knows_no_label_beyond_its_own():
    curves = rr.learning_curve(shops(), "y", {"line": LogisticRegression()}, sizes=40, seeds=3, yardsticks=[])
    assert last(curves)["risk"]["line"] > 0.42


class Booster(ClassifierMixin, BaseEstimator):
    """Says that it handles categories, as XGBoost does."""

    enable_categorical = True

    def fit(self, x, y):
        assert list(x.dtypes.map(str)) == ["category", "float64", "category"]
        self.rates_ = pd.Series(y).groupby(x["shop"].cat.codes.to_numpy()).mean()
        return self

    def predict(self, x):
        return self.rates_.reindex(x["shop"].cat.codes).fillna(0).to_numpy() > 0.5


def test_a_booster_gets_its_own_categories_with_the_same_codes_at_test_time():
    problem = CurveTable(path="frame", label="y")
    table = problem.read_table({"path": shops()})
    problem = problem.with_facts(problem.inspect(table))
    rows = TableRows(problem, problem.draw_pool(table, 0), 0, lambda: table)
    sample = rows.sample(4800)
    assert rows.evaluate(fit_estimator(Booster(), sample), sample)[0]["risk"] < 0.14


def test_saved_models_take_the_tables_rows_with_a_large_category_and_seasons(project):
    import keras

    frame = shops(3000).assign(date=pd.date_range("2020-01-01", periods=3000, freq="h"))
    frame.to_csv(project / "shops.csv", index=False)
    (project / "model.py").write_text(OWN_MODEL.replace('"b"', '"open"'))
    project.configure("""
studies: [curve]
curve:
  keep_models: true
  yardsticks: []
  training: {max_epochs: 5}
  variants: {default: {}, line: {learner: {kind: linear}}, own: {learner: {path: model.py}}}
  problems: {shops: {path: shops.csv, label: y, time: date, sizes: 2400, seeds: 1}}
""")
    project.run("curve_cells")
    features, _ = rr.load_table(project / "shops.csv", "y", time="date")
    for cell in project.cells("results/curve/cells.csv").itertuples():
        kept = np.load(project / cell.path.replace(".json", ".predictions.npz"))
        if cell.variant == "default":
            inputs = rr.model_inputs(features.iloc[kept["rows"]])
            chances = keras.saving.load_model(project / cell.model)(inputs).numpy()[:, 0]
        else:
            rows = frame if cell.variant == "own" else features
            chances = joblib.load(project / cell.model).predict_proba(rows.iloc[kept["rows"]])[:, 1]
        assert chances == pytest.approx(kept["probabilities"][:, 1], abs=1e-4)
