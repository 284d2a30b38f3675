"""Measures and learners' probabilities, against scikit-learn and by simulation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from relurates.learners.learner import Learner
from relurates.learners.network import NetworkLearner
from relurates.measures.kinds.error import Error
from relurates.measures.measure import Measure, TestRows
from relurates.problems.problem import Sample
from relurates.training.checkpoint import Checkpoint
from relurates.training.protocols import PROTOCOLS

REFERENCES = {
    "error": metrics.zero_one_loss,
    "balanced": lambda *pair, **weights: 1 - metrics.balanced_accuracy_score(*pair, **weights),
    "mse": metrics.mean_squared_error,
}
KERAS_FILE = """
import keras
def build(dim, classes):
    model = keras.Sequential([keras.Input((dim,)), keras.layers.Dense({units}, {activation!r})])
    model.compile(keras.optimizers.Adam(0.03), keras.losses.{loss}Crossentropy(from_logits=not {activation!r}))
    return model
"""


class Jackknifed(Error):
    estimate = Measure.estimate


@pytest.mark.parametrize("kind", Measure.kinds())
@given(seed=st.integers(0, 1000), rows=st.integers(3, 60))
def test_each_measure_is_scikit_learns(kind, seed, rows):
    rng = np.random.default_rng(seed)
    labels = np.append(range(3), rng.integers(3, size=rows - 3))
    predictions = rng.integers(3, size=rows)
    weights = 0.1 + rng.random(rows)
    estimate = Measure.kinds()[kind]().estimate(TestRows(labels, weights, np.arange(rows)), predictions)
    assert estimate["risk"] == pytest.approx(REFERENCES[kind](labels, predictions, sample_weight=weights), abs=1e-12)


@pytest.mark.parametrize("measure", [Error(), Jackknifed()])
@pytest.mark.parametrize("copies", [1, 3])
def test_the_standard_error_is_the_scatter_between_test_sets_and_copies_do_not_shrink_it(measure, copies):
    rng = np.random.default_rng(0)
    test = TestRows(np.zeros(200 * copies, int), np.ones(200 * copies), np.repeat(np.arange(200), copies))
    errors = [measure.estimate(test, np.repeat(rng.random(200) < 0.3, copies))["risk_se"] for _ in range(50)]
    assert np.mean(errors) == pytest.approx(np.sqrt(0.3 * 0.7 / 200), rel=0.05)


def test_no_error_has_the_limit_of_the_rule_of_three():
    test = TestRows(np.zeros(200, int), np.ones(200), np.arange(200) // 2)
    assert Error().estimate(test, test.labels) == pytest.approx({"risk": 0, "risk_se": 0, "risk_limit": 3 / 100})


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
