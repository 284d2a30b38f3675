"""Measures and learners' probabilities, against scikit-learn and by simulation."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from scipy.special import logit, softmax
from sklearn import metrics

from relurates.learners.learner import Learner
from relurates.learners.network import NetworkLearner
from relurates.measures.kinds.error import Error
from relurates.measures.measure import Measure, TestRows
from relurates.measures.predictions import Predictions
from relurates.problems.problem import Sample
from relurates.training.checkpoint import Checkpoint
from relurates.training.protocols import PROTOCOLS

REFERENCES = {
    "error": metrics.zero_one_loss,
    "balanced": lambda *pair, **weights: 1 - metrics.balanced_accuracy_score(*pair, **weights),
    "macro_f1": partial(metrics.f1_score, average="macro"),
    "auc": lambda y, p, **weights: np.mean([metrics.roc_auc_score(y == k, p[:, k], **weights) for k in np.unique(y)]),
    "log_loss": metrics.log_loss,
    "brier": metrics.brier_score_loss,
    "calibration_slope": lambda y, p, sample_weight: likeliest_slope(y, logit(p[:, 1]), sample_weight),
    "mse": metrics.mean_squared_error,
    "rmse": metrics.root_mean_squared_error,
    "mae": metrics.mean_absolute_error,
    "r2": metrics.r2_score,
}
KERAS_FILE = """
import keras
def build(dim, classes):
    model = keras.Sequential([keras.Input((dim,)), keras.layers.Dense({units}, {activation!r})])
    model.compile(keras.optimizers.Adam(0.03), keras.losses.{loss}Crossentropy(from_logits=not {activation!r}))
    return model
"""


class Jackknifed(Error):
    deviations = Measure.deviations


def likeliest_slope(labels, odds, weights):
    def loss(line):
        return weights @ np.logaddexp(0, (1 - 2 * labels) * (line[0] + line[1] * odds))

    return optimize.minimize(loss, [0, 1], tol=1e-10).x[1]


def simulated(measure, rng, rows, classes):
    """Labels, and the outputs of a fair learner, with ties among them."""
    classes = min(classes, measure.most_classes)
    if measure.needs == "numbers":
        labels = rng.normal(size=rows)
        return labels, labels + rng.normal(size=rows) / 2
    labels = np.append(range(classes), rng.integers(classes, size=rows - classes))
    probabilities = softmax((labels[:, None] == np.arange(classes)) + rng.normal(size=(rows, classes)).round(), axis=1)
    return labels, probabilities.argmax(axis=1) if measure.needs == "classes" else probabilities.round(12)


@pytest.mark.parametrize("kind", Measure.kinds())
@settings(max_examples=15)
@given(seed=st.integers(0, 1000), classes=st.integers(2, 4))
def test_each_measure_is_scikit_learns(kind, seed, classes):
    rng = np.random.default_rng(seed)
    measure = Measure.kinds()[kind]()
    labels, predictions = simulated(measure, rng, 80, classes)
    weights = 0.1 + rng.random(80)
    estimate = measure.estimate(TestRows(labels, weights, np.arange(80)), predictions)
    expected = REFERENCES[kind](labels, predictions, sample_weight=weights)
    assert estimate["risk"] == pytest.approx(measure.scale.risk(expected), abs=1e-4 if "slope" in kind else 1e-9)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("kind", Measure.kinds())
def test_each_closed_form_of_a_standard_error_is_the_jackknifes(kind, classes):
    measure = Measure.kinds()[kind]()
    labels, predictions = simulated(measure, np.random.default_rng(0), 1500, classes)
    test = TestRows(labels, np.ones(1500), np.arange(1500) // 30)
    score = measure.score(labels, predictions, test.weights)
    jackknifed = Measure.deviations(measure, test, predictions, score)
    difference = measure.deviations(test, predictions, score) - jackknifed
    assert np.linalg.norm(difference) < 0.1 * np.linalg.norm(jackknifed)


def test_predictions_are_scored_the_same_from_their_file_and_say_what_they_lack(tmp_path):
    labels, probabilities = simulated(Measure.kinds()["auc"], np.random.default_rng(0), 300, 2)
    rows = np.arange(300)
    Predictions(rows, labels, rows, {"scores": np.log(probabilities)}).save(tmp_path / "kept.npz")
    kept = Predictions.load(tmp_path / "kept.npz")
    area = metrics.roc_auc_score(labels, probabilities[:, 1])
    assert kept.estimate(Measure.kinds()["auc"]())["risk"] == pytest.approx(1 - area)
    assert "needs probabilities" in kept.estimate(Measure.kinds()["brier"]())["reason"]
    one_class = Predictions(rows, 0 * labels, rows, {"probabilities": probabilities})
    assert "two classes" in one_class.estimate(Measure.kinds()["auc"]())["reason"]


@pytest.mark.parametrize("measure", [Error(), Jackknifed()])
@pytest.mark.parametrize("copies", [1, 3])
def test_the_standard_error_is_the_scatter_between_test_sets_and_copies_do_not_shrink_it(measure, copies):
    rng = np.random.default_rng(0)
    test = TestRows(np.zeros(200 * copies, int), np.ones(200 * copies), np.repeat(np.arange(200), copies))
    errors = [measure.estimate(test, np.repeat(rng.random(200) < 0.3, copies))["risk_se"] for _ in range(50)]
    assert np.mean(errors) == pytest.approx(np.sqrt(0.3 * 0.7 / 200), rel=0.05)


def test_no_error_has_the_limit_of_the_rule_of_three():
    test = TestRows(np.zeros(200, int), np.ones(200), np.arange(200) // 2)
    assert Error().estimate(test, test.labels)["risk_limit"] == pytest.approx(3 / 100)


def fit_to_known_chances(learner, classes, folder, present=None):
    """Returns the fitted probabilities at the sample's points, and the true ones."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, classes)).astype("f4")
    chances = np.exp(x) * np.isin(range(classes), present or range(classes))
    chances /= chances.sum(axis=1, keepdims=True)
    y = (rng.random((len(x), 1)) > chances.cumsum(axis=1)).sum(axis=1).astype(bool if classes == 2 else int)
    sample = Sample(x, y, 0, (0,), classes=classes, is_standardised=True)
    [fit] = learner.fit_stack([sample], [Checkpoint(folder / "none.npz", np.inf)])
    return fit.probabilities(x), chances


@pytest.mark.parametrize("learner", [NetworkLearner.model_validate(PROTOCOLS["table"]), Learner.kinds()["linear"]()])
@pytest.mark.parametrize(("classes", "present"), [(2, None), (3, None), (3, [0, 2])])
def test_a_learner_keeps_its_probabilities_even_if_its_sample_lacks_a_class(tmp_path, learner, classes, present):
    fitted, true = fit_to_known_chances(learner, classes, tmp_path, present)
    assert fitted.shape == true.shape and np.abs(fitted - true).mean() < 0.04


@pytest.mark.parametrize(
    ("units", "activation", "loss"), [(1, "sigmoid", "Binary"), (1, None, "Binary"), (3, None, "SparseCategorical")]
)
def test_a_keras_model_keeps_its_probabilities(tmp_path, units, activation, loss):
    (tmp_path / "model.py").write_text(KERAS_FILE.format(units=units, activation=activation, loss=loss))
    learner = Learner.kinds()["file"](path=tmp_path / "model.py", fit_options={"epochs": 15, "batch_size": 250})
    learner._is_keras = True
    fitted, true = fit_to_known_chances(learner, max(2, units), tmp_path)
    assert np.abs(fitted - true).mean() < 0.04
