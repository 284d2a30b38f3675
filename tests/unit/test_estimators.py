"""The regression estimators: their classes, their optimisers, and scikit-learn's contract."""

import math

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize
from sklearn.linear_model import lars_path
from sklearn.utils.estimator_checks import parametrize_with_checks

from relurates import ConvolutionalRegressor, NormConstrainedRegressor, ShallowRegressor, compile_cnn, kappa
from relurates.estimators import deep, l1_ball, least_squares, refinement
from relurates.estimators.certificate import fit_convex, largest_correlation
from relurates.functions.points import ball_points
from relurates.functions.targets import Weierstrass, variation_target
from relurates.networks.shallow import ShallowNetwork, with_ones
from relurates.studies.regression.study import CURVE
from relurates.studies.regression.tables import bias_variance_table
from relurates.theory import sizes

SEEDS = st.integers(0, 10**6)


def data(dim, size=200, seed=0):
    rng = np.random.default_rng(seed)
    x = ball_points(size, dim, rng)
    return x, Weierstrass.draw(dim, 1, rng)(x) + 0.1 * rng.normal(size=size)


@parametrize_with_checks([ShallowRegressor(), NormConstrainedRegressor(tolerance=0.1), ConvolutionalRegressor()])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(("dim", "power"), [(1, 1), (2, 1), (3, 2), (2, 3)])
def test_a_shallow_fit_is_in_its_class(dim, power):
    x, y = data(dim)
    model = ShallowRegressor(1.0, power, width_scale=1, norm_scale=0.3, standardise=False).fit(x, y)
    network, bound = model.network_, 0.3 * 200 ** ((dim + 2 * power - 1) / (2 * dim + 4))
    assert network.width <= math.ceil(200 ** (dim / (dim + 2))) and network.power == power
    assert np.allclose(np.linalg.norm(network.directions, axis=1), 1)
    assert np.abs(network.coefficients).sum() == pytest.approx(bound, rel=1e-9)  # the constraint binds here
    assert model.train_loss_ == pytest.approx(np.mean((model.predict(x) - y) ** 2)) and not model.certified_


def test_directions_are_optimised_well_enough_to_recover_a_teacher():
    rng = np.random.default_rng(0)
    teacher, x = variation_target(3, 1, rng, 3), ball_points(500, 3, rng)
    model = ShallowRegressor(norm_scale=2, standardise=False).fit(x, teacher(x))
    fixed = least_squares.Fit(x, teacher(x), 2, 1, 2)
    fixed.grow(model.width_, rng)
    assert model.train_loss_ < 1e-3 * fixed.loss


@given(SEEDS, st.floats(0.05, 1.5))
def test_least_squares_on_the_l1_ball_lies_on_the_lasso_path(seed, share):
    rng = np.random.default_rng(seed)
    features, y = np.maximum(0, rng.normal(size=(40, 3)) @ rng.normal(size=(3, 12))), rng.normal(size=40)
    path = lars_path(features, y, method="lasso")[2]
    norms = np.abs(path).sum(axis=0)
    expected = [np.interp(share * norms[-1], norms, row) for row in path]
    found = l1_ball.on_l1_ball(features.T @ features, y @ features, share * norms[-1])
    np.testing.assert_allclose(features @ found, features @ expected, atol=1e-5)
    # Given the right signs the quick solver is exact too, and given wrong ones it stays feasible.
    for signs, exact in ((np.sign(np.round(expected, 9)), True), (rng.choice([-1, 1], 12), False)):
        quick = l1_ball.with_signs(features.T @ features, y @ features, share * norms[-1], signs)
        assert np.abs(quick).sum() <= share * norms[-1] * (1 + 1e-9)
        assert not exact or np.allclose(features @ quick, features @ expected, atol=1e-5)


@pytest.mark.parametrize("power", [1, 2, 3])
def test_the_shallow_gradient(power):
    (x, y), start = data(2), np.random.default_rng(1).normal(size=12)

    def both(flat):
        return least_squares.squared_error(with_ones(x), y, flat.reshape(4, 3), np.array([1, -1, 1, -1]), power)

    numerical = optimize.approx_fprime(start, lambda flat: both(flat)[0])
    np.testing.assert_allclose(both(start)[1].ravel(), numerical, rtol=1e-4, atol=1e-5)


def test_the_cnn_gradient():
    (x, y), rng = data(3, 50), np.random.default_rng(1)
    cnn = compile_cnn(variation_target(3, 1, rng, 3), 3)
    start = cnn.parameters + 0.2 * rng.normal(size=len(cnn.parameters))
    numerical = optimize.approx_fprime(start, lambda flat: np.mean((cnn.with_parameters(flat).to_dense()(x) - y) ** 2))
    np.testing.assert_allclose(refinement.squared_error(cnn.with_parameters(start), x, y)[1], numerical, atol=1e-4)


@pytest.mark.parametrize(("dim", "reach"), [(1, 2), (2, 2), (3, 4)])
def test_a_cnn_fit_is_in_its_class_and_improves_on_its_start(dim, reach):
    x, y = data(dim)
    model = ConvolutionalRegressor(1.0, reach, depth_scale=2, norm_scale=1.5, standardise=False).fit(x, y)
    network = model.network_
    assert network.filters.shape == (math.ceil(2 * 200 ** (dim / (2 * dim + 2))), reach + 1)
    assert all(len(set(bias[reach:-reach])) <= 1 for bias in network.biases[:-1])
    assert np.mean((network.to_dense()(x) - y) ** 2) == pytest.approx(model.train_loss_)
    assert model.train_loss_ < model.start_loss_


def test_refining_a_cnn_moves_its_filters_downhill():
    (x, y), cnn = data(2), compile_cnn(variation_target(2, 1, np.random.default_rng(1), 5))
    refined = refinement.refine(cnn, x, y, 60)
    assert np.mean((refined(x) - y) ** 2) < 0.5 * np.mean((cnn(x) - y) ** 2)
    assert np.abs(refined.filters - cnn.filters).max() > 1e-3


@pytest.mark.parametrize("dim", [1, 2, 3, 9])
def test_the_correlation_bound_is_above_every_neuron(dim):
    (x, y), rng = data(dim, 60), np.random.default_rng(0)
    fit = least_squares.Fit(x, y - y.mean(), 1, 1, 1)
    searched = np.abs(fit.correlations(fit.unit(rng.laplace(size=(100_000, dim + 1)) ** 3))).max()
    bounds = [largest_correlation(fit, factor * searched)[0] for factor in (0.5, 1.05)]
    assert min(bounds) >= searched
    assert dim > 3 or bounds[1] <= 1.05 * searched


def test_the_duality_gap_brackets_the_exact_minimum():
    """In d = 1 every neuron is, on the data, a mixture of those with a kink at a data point or no bias."""
    x, y = data(1, 60)
    exact = least_squares.Fit(x, y, 5, 1, 1)
    kinks = np.column_stack([np.ones(61), -np.append(x, 0)])
    exact.solve(exact.unit(np.vstack([kinks, -kinks, [[0, 1]]])))
    for tolerance in (0.3, 1e-3):
        fit, gap = fit_convex(x, y, 5, tolerance, 1, np.random.default_rng(0))
        assert fit.loss - gap - 1e-9 <= exact.loss <= fit.loss + 1e-9
        assert gap <= tolerance * fit.loss


def test_norm_constrained_fits_are_in_their_classes():
    x, y = data(2)
    one, three = (NormConstrainedRegressor(1.0, depth, standardise=False, norm_scale=2).fit(x, y) for depth in (1, 3))
    for model, depth in ((one, 1), (three, 3)):
        assert kappa(model.network_) <= 2 * 200 ** (1 / 2 - 2 / 7) * (1 + 1e-9)
        assert len(model.network_.widths) == depth + 2
    assert one.certified_ and not three.certified_
    assert three.train_loss_ <= one.train_loss_ * (1 + 1e-6)
    assert sum(matrix.size for matrix in three.network_.weights) > len(y)


def test_the_projected_trainer_learns_from_nothing():
    (x, y), rng = data(2), np.random.default_rng(0)
    network = deep.fit_deep(x, y, ShallowNetwork(np.empty((0, 3)), np.empty(0)), (64, 3), 6, 8000, rng)
    assert kappa(network) <= 6 * (1 + 1e-9)
    assert np.mean((network(x) - y) ** 2) < 0.7 * y.var()


def test_the_projection_is_euclidean_near_the_ball():
    row = np.array([0.7, -0.4, 0.01, 0.2], np.float32)
    hidden, output = deep.project([tf.constant(row[None, None]), tf.constant(2 * row[None, None])], tf.constant(2.0))
    np.testing.assert_allclose(hidden[0, 0], [0.6, -0.3, 0, 0.1], atol=1e-6)
    np.testing.assert_allclose(output[0, 0], [1.2, -0.6, 0, 0.2], atol=1e-6)


def test_lemma_4_6_is_above_the_rademacher_complexity_at_depth_1():
    rng = np.random.default_rng(0)
    x = ball_points(100, 2, rng)
    sups = [
        largest_correlation(least_squares.Fit(x, rng.choice([-1.0, 1.0], 100), 1, 1, 1), 0.15)[0] for _ in range(20)
    ]
    assert 0.05 < np.mean(sups) < sizes.rademacher_bound(100, 2, 1, 1)


def test_predictions_are_truncated_and_follow_the_datas_units():
    x, y = data(2)
    model = ShallowRegressor(truncation=0.05, standardise=False).fit(x, y)
    assert np.abs(model.predict(x)).max() == pytest.approx(0.05 * math.log(200))
    moved = 1e3 + x * [1e-3, 50]
    assert ShallowRegressor(1.0).fit(moved, 1e6 * y + 1e8).score(moved, 1e6 * y + 1e8) > 0.8


@pytest.mark.parametrize("kind", [ShallowRegressor, NormConstrainedRegressor, ConvolutionalRegressor])
def test_bad_input_is_refused(kind):
    x, y = data(1, 20)
    for options, arguments, message in [
        ({"smoothness": 2}, (x, y), r"α < \(d \+ 2k \+ 1\)/2 = 2"),
        ({"standardise": False}, (3 * x, y), "unit ball"),
        ({"norm_scale": -1}, (x, y), "norm_scale"),
        ({}, (x, y * np.nan), "NaN"),
        ({}, (x, y[1:]), "inconsistent numbers of samples"),
    ]:
        with pytest.raises(ValueError, match=message):
            kind(**options).fit(*arguments)
    assert np.allclose(kind().fit(x, 0 * y + 3).predict(x), 3)


def test_the_target_is_rough_at_every_point():
    target, steps = Weierstrass.draw(2, 0.5, np.random.default_rng(0)), np.array([1e-1, 1e-3])
    for centre in ball_points(5, 2, np.random.default_rng(1)):
        swings = [np.ptp(target(centre + step * ball_points(2000, 2, np.random.default_rng(2)))) for step in steps]
        assert math.log(swings[0] / swings[1], 100) == pytest.approx(0.5, abs=0.15)


def test_bias_and_variance_are_recovered():
    errors = list(0.3 + 0.5 * np.random.default_rng(0).normal(size=(3, 50_000)))
    [row] = bias_variance_table(pd.DataFrame(dict.fromkeys([*CURVE, "n"], 1) | {"errors": errors})).itertuples()
    assert (row.squared_bias, row.variance) == pytest.approx((0.09, 0.25), abs=0.004)
