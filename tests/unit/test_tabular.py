"""A table's encoding, its copied rows and its split, and what learners make of them."""

from datetime import UTC, datetime

import keras
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from project import ROOT
from sklearn.metrics import balanced_accuracy_score, recall_score

from relurates import InputError, Network, model_inputs
from relurates.data.encoders.encoder import table_transformer
from relurates.data.encoders.keras_encoder import with_encoder
from relurates.data.splits.folds import fold
from relurates.data.tabular.copies import copy_groups
from relurates.data.tabular.roles import giveaways
from relurates.learners.learner import Learner
from relurates.learners.network import NetworkLearner
from relurates.problems.curve_table import CurveTable
from relurates.problems.kinds.table import Table
from relurates.problems.user_table import default_sizes
from relurates.training.checkpoint import Checkpoint
from relurates.training.protocols import PROTOCOLS

NETWORK = NetworkLearner.model_validate(PROTOCOLS["table"])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def make_encoder(frame):
    return table_transformer(
        {name: {"f": "number", "M": "date"}.get(frame[name].dtype.kind, "category") for name in frame}
    )


def prepared(folder, frame, seed=0, kind=CurveTable, **keys):
    frame.to_csv(folder / "data.csv", index=False)
    problem = kind(path=folder / "data.csv", label="y", **keys)
    facts = problem.inspect()
    problem = problem.with_facts(facts)
    problem.draw_pool(problem.read_table(), seed).save(folder / "pool.npy")
    return problem.population(folder, seed, 0), facts


def risk(folder, frame, learner=NETWORK, **keys):
    """The mean over three splits, at the largest n."""
    risks = []
    for seed in range(3):
        (own := folder / str(len(list(folder.iterdir())))).mkdir()
        population, facts = prepared(own, frame, seed, **keys)
        sample = population.sample(facts["training_rows"])
        [fit] = learner.fit_stack([sample], [Checkpoint(own / "none.npz", np.inf)])
        risks.append(population.measure(fit.predict, sample)["risk"])
    return np.mean(risks)


def shifted_classes(rng, rows, positives):
    """The best rule has a known error: the classes are normal, and 2 apart."""
    y = np.arange(rows) < positives
    return pd.DataFrame({"a": rng.normal(size=rows) + 2 * y, "b": rng.normal(size=rows), "y": y})


def test_the_network_nears_the_best_error_of_overlapping_classes(tmp_path, rng):
    assert risk(tmp_path, shifted_classes(rng, 3000, 600)) == pytest.approx(0.112, abs=0.015)


@pytest.mark.parametrize("learner", [NETWORK, *(Learner.kinds()[kind]() for kind in ("linear", "svm"))])
def test_under_the_balanced_measure_learners_near_the_best_balanced_error(tmp_path, rng, learner):
    assert risk(tmp_path, shifted_classes(rng, 4000, 200), learner, measure="balanced") == pytest.approx(
        0.159, abs=0.04
    )


def test_a_few_wild_rows_do_not_flatten_the_columns(tmp_path):
    frame = pd.read_csv(ROOT / "examples/breast_cancer.csv").rename(columns={"diagnosis": "y"})
    frame.loc[[5, 200, 400], frame.columns != "y"] = -9999
    assert risk(tmp_path, frame) < 0.05


def test_the_network_learns_many_classes_and_numbers_in_their_own_units(tmp_path, rng):
    x = rng.normal(size=(1500, 2))
    frame = pd.DataFrame(x, columns=["a", "b"])
    assert risk(tmp_path, frame.assign(y=(np.angle(x @ [1, 1j]) // (np.pi / 3)).astype(int))) < 0.05
    price = 5e5 + 1e4 * (np.abs(x[:, 0]) + 0.3 * rng.normal(size=1500))
    assert risk(tmp_path, frame.assign(y=price)) == pytest.approx(0.09e8, rel=0.2)


def test_copies_do_not_let_a_learner_score_by_memory(tmp_path, rng):
    rows = pd.DataFrame(rng.random((60, 30))).assign(y=np.arange(60) % 2)
    assert risk(tmp_path, pd.concat([rows] * 10), Learner.kinds()["neighbours"]()) > 0.35


def latent_classes(rng):
    """Twenty yes/no columns that mostly agree."""
    return (rng.random((2000, 1)) < 0.5) ^ (rng.random((2000, 20)) < 0.05)


@pytest.mark.parametrize(
    ("draw", "copied"),
    [
        (lambda rng: np.tile(rng.random((60, 2)), (10, 1)), 540),
        (lambda rng: np.tile(rng.integers(2, size=(60, 30)), (10, 1)), 540),
        (lambda rng: np.tile(np.column_stack([rng.random(60), rng.integers(2, size=(60, 3))]), (3, 1)), 120),
        (lambda rng: rng.random((500, 5))[[*range(500), *range(50)]], 50),
        (lambda rng: rng.integers(2, size=(600, 3)), 0),
        (lambda rng: rng.integers(5, size=(3000, 5)), 0),
        (latent_classes, 0),
        (lambda rng: np.where(rng.random((2000, 1)) < 0.3, 0, rng.random((2000, 6))), 0),  # one very common row
    ],
)
def test_copies_are_told_from_repeats_by_chance(rng, draw, copied):
    features = pd.DataFrame(draw(rng), dtype=float)
    groups = copy_groups(features, features[0] > 0.5)
    assert len(groups) - len(set(groups)) == pytest.approx(copied, abs=0.005 * len(groups))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(1, 6)), min_size=1, max_size=40), st.floats(0.1, 0.9))
def test_a_fold_of_copies_never_holds_out_more_than_planned_and_hardly_less(strata_and_sizes, fraction):
    strata, sizes = np.transpose(strata_and_sizes)
    planned = fraction * sizes.sum()
    for seed in range(3):
        assert planned - 11 <= sizes[fold(strata, sizes, fraction, seed)].sum() <= planned + 1e-9


@given(st.integers(8, 10**7))
def test_default_sizes_reach_all_training_rows(rows):
    sizes = default_sizes(rows)
    assert sizes[-1] == rows and 5 <= len(sizes) <= 9 and sizes[0] <= rows / 3


def test_a_column_that_gives_the_label_away_is_named(rng):
    y = pd.Series(rng.integers(3, size=500))
    features = pd.DataFrame(
        {
            "honest": y + 0.5 * rng.normal(size=500),
            "score": (y == 1) + 2.0 * (y == 2) + 0.9 * rng.random(500),
            "code": y.map({0: "c", 1: "a", 2: "b"}).astype("str"),
            "noise": rng.random(500),
        }
    )
    assert giveaways(features, y.astype("category")) == ["score", "code"]
    assert giveaways(features, np.exp(features["noise"])) == ["noise"]


def test_nothing_is_fitted_on_held_out_rows_and_smote_leaves_them_alone(tmp_path, rng):
    frame = pd.DataFrame({"a": rng.normal(size=100), "c": rng.choice(["u", "v"], 100), "y": np.arange(100) < 20})
    x = np.array(prepared(tmp_path, frame, test_fraction=0.4)[0].pool.x)
    problem = Table(path=tmp_path / "data.csv", label="y", split="random")
    encoded = problem.fitted_encoder(problem.read_table(), 0).transform(frame[["a", "c"]]).astype("f4")
    is_held_out = np.isin(encoded[:, 0], x[60:, 0])
    frame.loc[is_held_out, ["a", "c"]] = [[1e6 + row, "new"] for row in range(40)]
    np.testing.assert_array_equal(prepared(tmp_path, frame, test_fraction=0.4)[0].pool.x[:60], x[:60])
    grown = prepared(tmp_path, frame, kind=Table, smote=True)[0].pool
    assert (grown.train, len(grown)) == (2 * 94, 2 * 94 + 40) and grown.label[-40:].sum() == 8


@pytest.mark.parametrize("kind", [Table, CurveTable])
def test_each_classes_error_and_the_balanced_error_are_scikit_learns(tmp_path, rng, kind):
    frame = pd.DataFrame({"a": rng.normal(size=500), "y": rng.choice(3, 500, p=[0.7, 0.2, 0.1])})
    population, _ = prepared(tmp_path, frame, kind=kind, measure="balanced")
    test = {"x": population.pool.x[population.pool.train :], "label": population.pool.label[population.pool.train :]}

    def predict(x):
        return np.digitize(x[:, 0], [0, 1])

    measured = population.measure(predict, population.sample(10))
    assert measured["class_errors"] == pytest.approx(1 - recall_score(test["label"], predict(test["x"]), average=None))
    expected = 1 - balanced_accuracy_score(test["label"], predict(test["x"]))
    assert measured["risk"] == pytest.approx(expected) == measured["balanced_error"]
    assert not measured["one_class"]
    assert population.measure(lambda x: np.zeros(len(x), int), population.sample(10))["one_class"]


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [(19, {}, "too few rows"), (90, {"gammas": 1}, "needs two classes"), (24, {"smote": True}, "`smote` needs 6")],
)
def test_a_table_that_cannot_be_run_says_why(tmp_path, rng, rows, keys, message):
    with pytest.raises(InputError, match=message):
        prepared(tmp_path, pd.DataFrame({"a": rng.random(rows), "y": np.arange(rows) % 3}), kind=Table, **keys)


@pytest.mark.parametrize("columns", [["stamp", "gaps", "flat"], ["stamp", "gaps", "day/time", "few", "many"], ["few"]])
def test_a_saved_keras_model_encodes_raw_rows_as_the_workflow_does(tmp_path, rng, columns):
    frame = pd.DataFrame(
        {
            "stamp": 1.7e9 + 10 * rng.standard_cauchy(400),
            "gaps": np.where(rng.random(400) < 0.2, np.nan, rng.random(400)),
            "flat": 5.0,
            "day/time": pd.Series(pd.to_datetime(1.7e9 + 1e8 * rng.random(400), unit="s")).mask(rng.random(400) < 0.1),
            "few": pd.Series(rng.choice(["a", "é", None], 400), dtype="str").mask(np.arange(400) > 390, "unseen"),
            "many": pd.Series(rng.integers(100, size=400)).astype("str"),
        }
    )[columns]
    encoder = make_encoder(frame).fit(frame[:300])
    encoded = encoder.transform(frame)
    assert np.abs(encoded).max() < 8
    network = Network.glorot((encoded.shape[1], 5, 1), rng)
    with_encoder(network.to_keras(), encoder).save(tmp_path / "model.keras")
    outputs = keras.saving.load_model(tmp_path / "model.keras")(model_inputs(frame))
    np.testing.assert_allclose(outputs[:, 0], network(encoded), atol=1e-4)


def test_dates_beyond_the_year_2262_are_encoded_in_order(tmp_path):
    ends = ["1500-06-01", "2024-01-01", "2024-07-01", "9999-12-31"] * 10
    pd.DataFrame({"end": ends, "y": [0, 1] * 20}).to_csv(tmp_path / "data.csv", index=False)
    features = Table(path=tmp_path / "data.csv", label="y").read_table().features
    assert model_inputs(features)["end"][3, 0] == datetime(9999, 12, 31, tzinfo=UTC).timestamp()
    assert (np.diff(make_encoder(features).fit_transform(features)[:4, 0]) > 0).all()


def test_a_regression_refuses_classes(tmp_path):
    pd.DataFrame({"a": np.arange(40) / 7, "y": [1, 2] * 20}).to_csv(tmp_path / "data.csv", index=False)
    with pytest.raises(InputError, match="`classes` is for classification"):
        CurveTable(path=tmp_path / "data.csv", label="y", task="regression", classes=(1, 2)).inspect()


def test_a_sample_is_rows_of_the_table_and_none_of_them_is_a_test_row(tmp_path, rng):
    frame = pd.DataFrame({"a": rng.random(100), "y": rng.normal(size=100)})
    population, _ = prepared(tmp_path, frame)
    sample = population.sample(30)
    assert sample.y == pytest.approx(frame["y"][sample.rows].to_numpy())
    assert np.corrcoef(sample.x[:, 0], frame["a"][sample.rows])[0, 1] > 0.999
    assert len({*sample.rows, *population.pool.row[population.pool.train :]}) == 30 + 20


@pytest.mark.parametrize("size", [1, 3, 8, 40])
def test_smote_grows_a_sample_from_its_own_rows_alone(tmp_path, rng, size):
    frame = pd.DataFrame({"a": rng.normal(size=200), "y": rng.choice(3, 200, p=[0.6, 0.3, 0.1])})
    sample = prepared(tmp_path, frame, smote=True)[0].sample(size)
    is_real = sample.rows >= 0
    assert is_real.sum() == size and (size < 40 or len(set(np.bincount(sample.y))) == 1)
    for label in set(sample.y):
        own = sample.y == label
        assert np.ptp(sample.x[own]) == np.ptp(sample.x[own & is_real])
