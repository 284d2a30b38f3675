"""The compiled trainer against Keras, and against itself under stacking, padding and interruption."""

import itertools
import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from unittest import mock

import flagged
import keras
import numpy as np
import pytest

from relurates.learners.network import NetworkLearner
from relurates.learners.network_start import first_network
from relurates.networks.activations import ACTIVATIONS
from relurates.networks.dense import Network
from relurates.problems.problem import Sample
from relurates.training.checkpoint import Checkpoint
from relurates.training.dense import Start, fit_networks, in_tensorflow
from relurates.training.losses import objective_for
from relurates.training.program import run_epochs
from relurates.training.settings import Architecture, Optimiser
from relurates.training.trainer import shuffles

HIDDEN = (9, 6, 3)
KERAS_LOSSES = {
    "hinge": lambda y, p: keras.ops.relu(1 - (2 * y - 1) * (2 * p - 1)),
    "logistic": "binary_crossentropy",
    "squared": "mse",
}


def sample(seed, size=75, dim=4, live=4):
    rng = np.random.default_rng(seed)
    x = np.zeros((size, dim), np.float32)
    x[:, rng.choice(dim, live, replace=False)] = points = rng.random((size, live))
    y = points[:, 0] > points[:, 1]

    def start():
        return Network.glorot((dim, *HIDDEN, 1), np.random.default_rng(seed))

    return Start(start, x, y, shuffles(size, rng))


def flat(network):
    return np.concatenate([array.ravel() for array in network.weights + network.biases])


def fit(samples, optimiser, loss="hinge"):
    return list(fit_networks(samples, objective_for(loss, classes=2), optimiser))


def batches(drawn, orders):
    for order in orders:
        for rows in np.split(order, range(32, len(order), 32)):
            yield drawn.x[rows], drawn.y[rows, None].astype(np.float32)


@pytest.mark.parametrize(
    ("loss", "dim", "optimiser", "status"),
    [
        ("hinge", 4, Optimiser(learning_rate=2e-2, min_delta=1e-4, max_epochs=200), "converged"),
        ("hinge", 4, Optimiser(learning_rate=2e-2, min_delta=1e-2, max_epochs=200, patience=4), "converged"),
        ("hinge", 300, Optimiser(max_epochs=30), "max_epochs"),  # the paper's settings, and dead inputs
        ("logistic", 4, Optimiser(learning_rate=1e-2, max_epochs=12, patience=12, beta_1=0.5), "max_epochs"),
        ("squared", 4, Optimiser(learning_rate=1e-2, max_epochs=12, patience=12, epsilon=1e-3), "max_epochs"),
    ],
)
def test_weights_and_stopping_epoch_match_keras(loss, dim, optimiser, status):
    drawn = sample(1, dim=dim, live=min(dim, 100))
    orders = list(itertools.islice(drawn.orders, 205))
    [(network, outcome)] = fit([replace(drawn, orders=iter(orders))], optimiser, loss)

    model = drawn.network().to_keras("sigmoid")
    adam = optimiser.model_dump(include={"learning_rate", "beta_1", "beta_2", "epsilon"})
    model.compile(keras.optimizers.Adam(**adam), KERAS_LOSSES[loss])
    stop = keras.callbacks.EarlyStopping("loss", min_delta=optimiser.min_delta, patience=optimiser.patience)
    options = {"epochs": optimiser.max_epochs, "callbacks": [stop], "shuffle": False, "verbose": 0}
    losses = model.fit(batches(drawn, orders), steps_per_epoch=3, **options).history["loss"]

    assert (outcome.epochs, outcome.status) == (len(losses), status)
    assert outcome.epochs > 5
    assert outcome.loss == pytest.approx(losses[-1], rel=1e-3)
    theirs = flat(Network(model.get_weights()[::2], model.get_weights()[1::2]))
    moved = np.abs(theirs - flat(drawn.network())).max()
    assert np.abs(flat(network) - theirs).max() < 1e-3 * moved


@pytest.mark.parametrize("activation", sorted(ACTIVATIONS))
def test_each_activation_trains_as_in_keras_under_sgd_with_a_falling_rate(activation):
    drawn = sample(2)
    orders = list(itertools.islice(drawn.orders, 4))

    def start():
        return replace(drawn.network(), activation=activation)

    optimiser = Optimiser(optimiser="sgd", momentum=0.8, learning_rate=0.2, schedule="cosine", max_epochs=4, patience=4)
    objective = objective_for("logistic", 2, activation)
    [(network, _)] = fit_networks([replace(drawn, network=start, orders=iter(orders))], objective, optimiser)

    model = start().to_keras()
    sgd = keras.optimizers.SGD(keras.optimizers.schedules.CosineDecay(0.2, 12), momentum=0.8)
    model.compile(sgd, keras.losses.BinaryCrossentropy(from_logits=True), run_eagerly=True)
    for batch in batches(drawn, orders):
        model.train_on_batch(*batch)
    theirs = flat(Network(model.get_weights()[::2], model.get_weights()[1::2]))
    assert np.abs(flat(network) - theirs).max() < 1e-3 * np.abs(theirs - flat(start())).max()
    for evaluate in (network, in_tensorflow(network)):
        assert evaluate(drawn.x) == pytest.approx(np.ravel(model(drawn.x)), abs=1e-4)


@pytest.mark.parametrize(("standardise", "units"), [(True, [1e3, 1e-3, 1, 5]), ("jointly", 50)])
def test_a_standardised_network_does_not_depend_on_the_inputs_units(tmp_path, standardise, units):
    drawn = sample(3)
    drawn.x[:, 3] = 0.3
    network = {"standardise": standardise, "width_scale": 8, "width_exponent": 0}
    learner = NetworkLearner(network=network, training={"learning_rate": 1e-2, "max_epochs": 8, "patience": 8})
    logits = []
    for x in (drawn.x, ((drawn.x - 2) * units).astype(np.float32)):
        [fitted] = learner.fit_stack([Sample(x, drawn.y, 0, (0,))], [Checkpoint(tmp_path / "own.npz", np.inf)])
        logits.append(fitted.predict(x))
    assert logits[0].std() > 0.3 and logits[1] == pytest.approx(logits[0], abs=0.02)


def test_a_start_from_the_sample_puts_each_kink_through_a_point():
    x = sample(4).x
    network = first_network((4, *HIDDEN, 1), Architecture(start="sample"), x, (0,))
    for weights, bias in zip(network.weights[:-1], network.biases[:-1], strict=True):
        sums = x @ weights + bias
        assert sums.std(axis=0) == pytest.approx(1, rel=1e-4) and np.abs(sums).min(axis=0).max() < 1e-5
        x = np.maximum(sums, 0)


def test_a_softmax_with_a_penalty_stopped_on_held_out_rows_matches_keras():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(300, 4)).astype(np.float32)
    y = (x[:, :3] + rng.normal(size=(300, 3))).argmax(axis=1)
    orders = [rng.permutation(250) for _ in range(300)]
    optimiser = Optimiser(learning_rate=1e-2, penalty=0.5, patience=5, min_delta=1e-4, max_epochs=290)
    start = Start(lambda: Network.glorot((4, *HIDDEN, 3), np.random.default_rng(1)), x, y, iter(orders), held_out=50)
    [(network, outcome)] = fit_networks([start], objective_for("logistic", classes=3), optimiser)

    model = start.network().to_keras("softmax")
    for layer in model.layers:
        layer.kernel.regularizer = keras.regularizers.L2(0.5 / 250 / 2)
    model.compile(
        keras.optimizers.Adam(1e-2), "sparse_categorical_crossentropy", metrics=["sparse_categorical_crossentropy"]
    )
    monitor = {"monitor": "val_sparse_categorical_crossentropy", "mode": "min", "restore_best_weights": True}
    stop = keras.callbacks.EarlyStopping(min_delta=1e-4, patience=5, **monitor)
    options = {
        "epochs": 290,
        "callbacks": [stop],
        "shuffle": False,
        "verbose": 0,
        "validation_data": (x[250:], y[250:]),
    }
    losses = model.fit(batches(start, orders), steps_per_epoch=8, **options).history["loss"]

    assert (outcome.epochs, outcome.best_epoch) == (len(losses), stop.best_epoch + 1) and outcome.best_epoch > 3
    np.testing.assert_allclose(
        flat(network), flat(Network(model.get_weights()[::2], model.get_weights()[1::2])), atol=1e-3
    )
    np.testing.assert_allclose(in_tensorflow(network, rows=32)(x), network(x), atol=1e-5)


def test_a_jobs_xla_flags_and_both_kinds_of_product_learn_the_same_weights():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as job:
        changes, small, large = job.submit(flagged.as_a_job).result()
    assert "xla_cpu_small_call" in small and "xla_cpu_small_call" not in large
    assert re.search(r"= \((f32\[1,520,776\]\S*( |\))){2}f32\[1,520,776\]\S*\) fusion", large), "Adam takes one pass"
    # Here XLA has no flags, and a large network takes the products of a small one, which Keras has confirmed.
    with mock.patch("relurates.training.state.LARGE_NETWORK", np.inf):
        for case, theirs in changes.items():
            ours = flagged.change(case)
            assert np.abs(theirs - ours).mean() < 1e-3 * np.abs(ours).mean(), case


@pytest.mark.parametrize("held_out", [0, 15])
def test_stacked_seeds_agree_with_single_runs_and_stop_apart(held_out):
    optimiser = Optimiser(learning_rate=2e-2, min_delta=1e-3, patience=2)

    def drawn(seed):  # the second needs two blocks of inputs and the others one
        start = sample(seed, dim=300, live=200 if seed == 1 else 4)
        return replace(start, held_out=held_out, orders=shuffles(75 - held_out, np.random.default_rng(seed)))

    stacked = fit([drawn(seed) for seed in range(4)], optimiser)
    assert len({outcome.epochs for _, outcome in stacked}) > 1
    for seed, (network, outcome) in enumerate(stacked):
        [(alone, own)] = fit([drawn(seed)], optimiser)
        assert outcome.epochs == own.epochs
        np.testing.assert_allclose(flat(network), flat(alone), atol=1e-4)


def test_a_nan_stays_with_its_own_seed():
    samples = [sample(seed) for seed in range(3)]
    samples[1].x[0, 0] = np.nan
    statuses = [outcome.status for _, outcome in fit(samples, Optimiser(max_epochs=3))]
    assert statuses == ["max_epochs", "diverged", "max_epochs"]


def test_a_stack_resumes_exactly_from_checkpoints_of_some_members(tmp_path):
    optimiser = Optimiser(max_epochs=3000, patience=3000)
    whole = fit([sample(seed) for seed in range(3)], optimiser)

    def resumable():
        return [replace(sample(s), checkpoint=Checkpoint(tmp_path / f"{s}.npz", 1e9)) for s in range(3)]

    interrupted = resumable()
    interrupted[0].checkpoint.stop.is_requested = True
    with pytest.raises(KeyboardInterrupt):
        fit(interrupted, optimiser)
    (tmp_path / "1.npz").write_bytes(b"PK cut short")
    for (network, _), (expected, _) in zip(fit(resumable(), optimiser), whole, strict=True):
        assert np.array_equal(flat(network), flat(expected))


def test_a_checkpoint_with_less_padding_resumes(tmp_path):
    optimiser = Optimiser(max_epochs=3000, patience=3000)
    [(expected, _)] = fit([sample(0)], optimiser)
    interrupted = replace(sample(0), checkpoint=Checkpoint(tmp_path / "cell.npz", 1e9))
    interrupted.checkpoint.stop.is_requested = True
    with mock.patch("relurates.training.padding.UNIT_BLOCK", 4), pytest.raises(KeyboardInterrupt):
        fit([interrupted], optimiser)

    other_start = replace(sample(0), network=sample(1).network, checkpoint=Checkpoint(tmp_path / "cell.npz", 1e9))
    [(network, _)] = fit([other_start], optimiser)
    np.testing.assert_allclose(flat(network), flat(expected), atol=1e-4)


def test_one_trace_serves_many_shapes_sizes_and_settings():
    fit([sample(0)], Optimiser(max_epochs=1))
    traces = run_epochs.experimental_get_tracing_count()
    fit([sample(0, size=5000, dim=9)], Optimiser(max_epochs=2, learning_rate=0.1, patience=3))
    assert run_epochs.experimental_get_tracing_count() == traces


def test_numpy_tensorflow_and_a_saved_keras_model_agree(tmp_path):
    drawn = sample(0)
    [(network, _)] = fit([drawn], Optimiser(learning_rate=1e-2, max_epochs=5))
    network.to_keras("sigmoid").save(tmp_path / "model.keras")
    probability = keras.saving.load_model(tmp_path / "model.keras")(drawn.x)[:, 0]
    np.testing.assert_allclose(probability, 1 / (1 + np.exp(-network(drawn.x))), atol=1e-6)
    np.testing.assert_allclose(in_tensorflow(network, rows=32)(drawn.x), network(drawn.x), atol=1e-6)


def test_the_start_has_the_range_and_spread_of_keras():
    ours = Network.glorot((300, 200, 1), np.random.default_rng(0)).weights[0]
    theirs = np.asarray(keras.initializers.GlorotUniform(0)((300, 200)))
    np.testing.assert_allclose([ours.min(), ours.max(), ours.std()], [theirs.min(), theirs.max(), theirs.std()], 1e-2)
