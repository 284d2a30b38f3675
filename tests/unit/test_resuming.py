"""A fit that is stopped gives the numbers of one that is not, and a stack that is too large is halved."""

import numpy as np
import pytest
import tensorflow as tf
import yaml
from project import NETWORK, ROOT, TINY
from snakemake.utils import update_config

from relurates.estimators import least_squares, refinement
from relurates.estimators.regressors import ConvolutionalRegressor, NormConstrainedRegressor, ShallowRegressor
from relurates.run.config import load_config
from relurates.sweep.batch import Batch
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.resources import Resources
from relurates.sweep.runner import Runner
from relurates.sweep.stopping import as_seconds
from relurates.sweep.store import read_record
from relurates.training import state
from relurates.training.checkpoint import Checkpoint, Stop
from relurates.training.memo import remembering

X = np.random.default_rng(0).uniform(-0.7, 0.7, (300, 2))
Y = np.sin(9 * X[:, 0]) * X[:, 1]


@pytest.mark.parametrize(
    ("estimator", "owner", "step"),
    [
        (ShallowRegressor(0.5), least_squares.Fit, "slide"),
        (NormConstrainedRegressor(0.5), least_squares.Fit, "slide"),
        (ConvolutionalRegressor(0.5), refinement, "squared_error"),
    ],
)
def test_a_stopped_fit_resumes_where_it_was(tmp_path, monkeypatch, estimator, owner, step):
    original = getattr(owner, step)
    calls = []
    last_call = None

    def counted(*arguments):
        if len(calls) == last_call:
            raise KeyboardInterrupt
        calls.append(step)
        return original(*arguments)

    monkeypatch.setattr(owner, step, counted)
    expected = estimator.fit(X, Y).predict(X)
    needed = len(calls)

    checkpoint = Checkpoint(tmp_path / "cell.npz", interval=np.inf)
    calls.clear()
    last_call = needed - 2
    with pytest.raises(KeyboardInterrupt), remembering(checkpoint):
        estimator.fit(X, Y)
    calls.clear()
    last_call = None
    with remembering(checkpoint):
        assert np.array_equal(estimator.fit(X, Y).predict(X), expected)
    assert len(calls) <= 2 < needed


@pytest.fixture
def cells(tmp_path):
    values = yaml.safe_load((ROOT / "config/config.yaml").read_text())
    for text in (TINY, NETWORK):
        update_config(values, yaml.safe_load(text))
    values["margin"]["problems"]["ball"] |= {"sizes": 150, "seeds": 5}
    return load_config(values).margin.cells(Places(tmp_path, tmp_path))


def test_a_stack_that_runs_out_of_memory_is_halved_until_it_fits(cells, monkeypatch):
    advance = state.TrainingState.advance
    tried = {}

    def on_a_small_card(self, epochs):
        tried[self] = len(self.members)
        if len(self.members) > 2:
            raise tf.errors.ResourceExhaustedError(None, None, "Out of memory")
        advance(self, epochs)

    monkeypatch.setattr(state.TrainingState, "advance", on_a_small_card)
    Runner(Batch(Machine.local(Resources(stack=8), 1), [cells]), Stop(), keeps_going=False).run_stack(cells)
    assert list(tried.values()) == [5, 2, 3, 1, 2]
    assert all(read_record(cell.path)["result"]["risk"] < 0.1 for cell in cells)


@pytest.mark.parametrize(("text", "seconds"), [("0:59\n", 59), ("2:03:04", 7384), ("1-00:00:01", 86401)])
def test_slurms_time_left(text, seconds):
    assert as_seconds(text) == seconds
