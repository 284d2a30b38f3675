"""Theorem 2 of the margin paper: the network against the theorem's statement and against brute force."""

import math
import re
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relurates import Hypotheses, InputError, Network, Piece, build_classifier, entropy_bound, sphere_cover
from relurates.constructions.horizons import sample_bump, sphere_horizon
from relurates.functions import bump, wave
from relurates.problems.kinds.horizon import Horizon
from relurates.studies.construction import measurements as construction


def arrays(network):
    return network.weights + network.biases


def constant(height, dim=2):
    """A shallow network of one neuron that is `height` everywhere."""
    return Network([np.zeros((dim - 1, 1)), np.zeros((1, 1))], [np.zeros(1), np.array([height])])


def random_cover(rng, dim, boxes):
    """Cut the cube at random, and give each box a wavy horizon along a random axis."""
    parts = [np.array([np.zeros(dim), np.ones(dim)])]
    while len(parts) < boxes:
        left, axis = parts.pop(0), rng.integers(dim)
        right = left.copy()
        left[1, axis] = right[0, axis] = np.average(left[:, axis], weights=rng.uniform(1, 2, 2))
        parts += [left, right]

    def wave(middle, slope):
        return lambda base: middle + 0.05 * np.sin(base @ slope)

    orders = [rng.permutation(dim) for _ in parts]
    return [
        Piece(*box, wave(box[:, order[-1]].mean(), rng.normal(size=dim - 1)), order, bool(rng.integers(2)))
        for box, order in zip(parts, orders, strict=True)
    ]


def whole_cube(horizon, dim, width, gamma=2, **options):
    return build_classifier([Piece(np.zeros(dim), np.ones(dim), horizon)], width, gamma, **options)


def wrong_share(built, horizon, base, offset):
    """The share of points at this distance above or below the horizon whose output is not exactly their class."""
    side = np.resize([1, -1], len(base))
    return np.mean(built.network(np.column_stack([base, horizon(base) + side * offset])) != (side > 0))


DIRECTIONS = np.random.default_rng(0).normal(size=(3, 29)) / math.sqrt(29)


def projections(base):
    return (base - 0.5) @ DIRECTIONS.T


def staircase(base):
    return 0.4 + 0.2 * (base.mean(axis=1) > 0.5)


@given(st.integers(0, 10**6), st.integers(2, 5), st.integers(1, 6), st.floats(0.5, 30), st.floats(0.3, 1))
def test_any_cover_gives_the_theorems_network(seed, dim, boxes, gamma, alpha):
    rng, width = np.random.default_rng(seed), 48
    cover = random_cover(rng, dim, boxes)
    built = build_classifier(cover, width, gamma, alpha)
    network, known = built.network, Hypotheses(dim, boxes, gamma, built.barron_constant, 1, 1, alpha)

    assert all(ours <= theirs for ours, theirs in zip(network.widths, known.architecture(width), strict=True))
    assert sum(map(np.count_nonzero, arrays(network))) <= known.weight_count(width)
    assert max(np.abs(array).max() for array in arrays(network)) <= known.weight_bound(width)

    x = rng.random((3000, dim))
    faces = np.concatenate([piece.box for piece in cover])
    x[:1000] = np.where(rng.random((1000, dim)) < 0.5, x[:1000], faces[rng.integers(len(faces), size=1000)])
    output = network(x)
    assert output.min() >= 0 and output.max() <= 1 + 1e-12
    for piece in cover:
        height = x[:, piece.axes[-1]] - piece.horizon(x[:, piece.axes[:-1]])
        clear = (np.minimum(x - piece.low, piece.high - x) > built.face_ramp + 1e-12).all(axis=1)
        clear &= np.abs(height) > 2 * built.ramp
        assert np.array_equal(output[clear], (height[clear] > 0) == piece.above)  # exactly 0 or 1


@pytest.mark.parametrize("dim", [2, 3, 8])
def test_the_spheres_cover_describes_the_sphere(dim):
    rng = np.random.default_rng(0)
    x = rng.random((20_000, dim)) * rng.random((20_000, 1))
    inside = np.array([((piece.low <= x) & (x <= piece.high)).all(axis=1) for piece in sphere_cover(dim)])
    above = np.array([x[:, p.axes[-1]] > sphere_horizon(x[:, p.axes[:-1]]) for p in sphere_cover(dim)])
    assert (inside.sum(axis=0) == 1).all()
    assert np.array_equal((inside & above).any(axis=0), np.linalg.norm(x, axis=1) > 0.5)


def test_the_spheres_network_improves_with_width_and_exports_to_keras():
    x = np.random.default_rng(0).random((20_000, 3)) * 0.6
    networks = [build_classifier(sphere_cover(3), width, margin_exponent=2).network for width in (32, 512)]
    narrow, wide = (np.mean(network(x) != (np.linalg.norm(x, axis=1) > 0.5)) for network in networks)
    assert wide < narrow / 2 and wide < 0.1
    np.testing.assert_allclose(networks[1].to_keras()(x[:500])[:, 0], networks[1](x[:500]), atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_the_wave_in_50_dimensions_improves_at_least_at_the_theorems_rate():
    rng, gamma = np.random.default_rng(0), 3.367
    base = rng.random((4000, 49))
    narrow, wide = (whole_cube(wave.height, 50, width, gamma) for width in (128, 512))
    assert wide.ramp < narrow.ramp / 2
    offset = Horizon(dim=50, gammas=1, sizes=1).quantile(rng.random(len(base)), gamma)
    for built in (narrow, wide):
        assert wrong_share(built, wave.height, base, offset) < 0.001  # the plane x₅₀ = ½ errs on 0.011
    diagonal = np.outer(np.linspace(0, 1, 1000), np.ones(49))  # all seven periods, of which uniform points see two
    assert wrong_share(wide, wave.height, diagonal, 2 * wide.ramp) == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("horizon", "tolerance"),
    [
        pytest.param(lambda base: 0.5 + 0.05 * np.sin(5 * projections(base) + 1).sum(axis=1), 0.01, id="ridges"),
        pytest.param(lambda base: 0.5 + 0.15 * np.sin(3 * base[:, 0]) * np.cos(4 * base[:, 7]), 0.01, id="product"),
        pytest.param(lambda base: 0.3 + 0.1 * np.abs(projections(base)[:, 0] - 0.1), 0.01, id="kink"),
        pytest.param(lambda base: wave.height(base).astype(np.float32), 0.01, id="float32"),
        pytest.param(lambda base: 0.5 + 0.1 * projections(base)[:, 0], 1e-4, id="plane"),
        pytest.param(bump.height, 0.05, id="bump"),
    ],
)
def test_horizons_in_30_dimensions_are_followed_from_the_centre_to_the_corners(horizon, tolerance):
    rng = np.random.default_rng(0)
    built = whole_cube(horizon, 30, 256)
    corners = np.vstack([DIRECTIONS, -DIRECTIONS, rng.normal(size=(10, 29))]) > 0
    rays = 0.5 + np.linspace(0, 1, 101)[:, None, None] * (corners - 0.5)
    base = np.vstack([*rays, rng.random((1000, 29))])
    assert built.horizon_errors[0] <= built.ramp * (1 + 1e-12) < tolerance
    assert wrong_share(built, horizon, base, 3 * built.ramp) == 0
    known = Hypotheses(30, 1, 2, built.barron_constant, 1, 1)
    assert max(np.abs(array).max() for array in arrays(built.network)) <= known.weight_bound(256)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("width", [1, 2, 3, 20])
@pytest.mark.parametrize("level", [0, 0.3])
def test_a_flat_horizon_is_exact_at_any_width(level, width):
    built = whole_cube(lambda base: np.full(len(base), level), 3, width)
    assert built.network.widths[1] == width + 3 and built.horizon_errors[0] < 1e-12
    assert built.network(np.array([[0.2, 0.7, level + 0.02], [0.2, 0.7, level / 2]])).tolist() == [1, 0]


def test_a_horizon_is_asked_only_about_its_box_and_may_write_to_its_argument():
    low, high = np.array([0.1, 0.3, 0.7, 0]), np.array([0.7, 0.301, 0.9, 1])

    def horizon(base):
        assert ((low[:-1] <= base) & (base <= high[:-1])).all()
        base -= 0.5
        return 0.5 + (base**2).sum(axis=1) * base[:, 0]

    built = build_classifier([Piece(low, high, horizon)], 64, 2)
    assert built.network(np.array([[0.5, 0.3005, 0.8, 0.51], [0.5, 0.3005, 0.8, 0.49]])).tolist() == [1, 0]


@pytest.mark.parametrize(("dim", "width"), [(2, 512), (20, 64)])
def test_a_jump_is_reported_with_its_size(dim, width):
    with pytest.warns(UserWarning, match="piece 0: .* changes by 0.2 between .* jumps") as caught:
        built = whole_cube(staircase, dim, width)
    assert caught[0].filename == __file__
    assert 0.09 < built.horizon_errors[0] < 0.2  # no continuous function comes closer than half the jump


def test_too_few_neurons_are_reported_once_and_more_cure_it():
    def ripple(base):
        return 0.5 + 0.1 * np.cos(80 * np.pi * base[:, 0])

    cover = [Piece([0, 0], [0.5, 1], ripple), Piece([0.5, 0], [1, 1], ripple)]
    with pytest.warns(UserWarning, match="N = 8 .* one direction. Raise `width`.* this fault: [01]") as caught:
        build_classifier(cover, 8, 2)
    (warning,) = caught
    fit_error, plane_error = map(float, re.findall(r"up to (\d\.\d+)", str(warning.message)))
    assert 0.1 <= fit_error < 0.15 and 0.1 <= plane_error < 0.15  # neither can do better than the amplitude
    with warnings.catch_warnings(action="error"):
        assert build_classifier(cover, 256, 2).ramp < plane_error / 2


@pytest.mark.parametrize(
    ("height", "message"),
    [(0.6, r"up to 0.1, which is more than δ = 0.001\. It needs C₁ ≥ 0.1\."), (0.5, "weight of 0.5, .* = 0.221")],
)
def test_a_barron_constant_that_is_too_small_is_reported(height, message):
    piece = Piece([0, 0], [1, 1], lambda base: np.full(len(base), 0.5), approximant=constant(height))
    with pytest.warns(UserWarning, match=message):
        built = build_classifier([piece], 1, 2, barron_constant=0.001)
    assert built.ramp == 0.001


def test_the_sampled_horizon_is_unbiased():
    base = np.random.default_rng(0).random((20, 4))
    draws = np.array([sample_bump(5, 4096, np.random.default_rng(seed))(base) for seed in range(100)])
    assert (np.abs(draws.mean(axis=0) - bump.height(base)) < 4 * draws.std(axis=0) / 10).all()


@pytest.mark.parametrize(("dim", "gamma"), [(3, 0.5), (10, 2.0), (50, 5.0)])
def test_the_conditional_formula_is_the_real_networks_error(dim, gamma):
    rng, width, count = np.random.default_rng(0), 256, 100_000
    approximant, boundary = sample_bump(dim, width, rng), Horizon(dim=dim, gammas=1, sizes=1)
    piece = Piece(np.zeros(dim), np.ones(dim), bump.height, approximant=approximant)
    built = build_classifier([piece], width, gamma)
    label = rng.random(count) < 0.5
    x = boundary.place(np.where(label, 1, -1) * boundary.quantile(rng.random(count), gamma), rng)
    excess = approximant(x[:, :-1]) - bump.height(x[:, :-1])
    for ramp, output in ((built.ramp, built.network(x)), (0, built.network(x) > 0)):
        expected = construction.conditional_error(excess, ramp, gamma).mean()
        assert np.mean(output != label) == pytest.approx(expected, abs=4 * math.sqrt(expected / count))


def test_the_study_stays_below_the_bound():
    cells = pd.DataFrame(
        row for seed in range(3) for row in construction.measure(4, seed, [128, 1024], [0.5, 1, 2, 5], 1024)
    )
    assert (cells["error"] > 0).all() and (cells["error"] < cells["bound"]).all()


@pytest.mark.parametrize("gamma", [0.5, 3.0])
def test_the_horizon_problems_constants_hold(gamma):
    rng, boundary, known = (
        np.random.default_rng(0),
        Horizon(dim=2, gammas=1, sizes=1),
        construction.hypotheses(2, gamma, 1),
    )
    x = boundary.place(rng.choice([-1, 1], 20_000) * boundary.quantile(rng.random(20_000), gamma), rng)
    grid = np.linspace(0, 1, 500)
    distance = np.hypot(x[:, :1] - grid, x[:, 1:] - bump.height(grid[:, None])).min(axis=1)
    for reach in (0.03, 0.1, 0.3):
        assert np.mean(distance <= reach) <= known.margin_constant * reach**gamma + 0.005
        for shift in (0, 0.35 - reach):
            tube = np.abs(x[:, 1] - bump.height(x[:, :1]) - shift) <= reach
            assert tube.mean() <= known.tube_constant * reach**known.tube_exponent + 0.01


def test_erratum_the_printed_constant_fails_for_large_gamma():
    """A flat horizon whose approximant is δ too high, under the density ∝ |x₂ − ½|⁴."""
    rng, ramp = np.random.default_rng(0), 0.2
    piece = Piece([0, 0], [1, 1], lambda base: np.full(len(base), 0.5), approximant=constant(0.5 + ramp))
    network = build_classifier([piece], 1, 5, barron_constant=ramp).network
    x = np.column_stack([rng.random(10**5), 0.5 + rng.choice([-0.5, 0.5], 10**5) * rng.random(10**5) ** 0.2])
    error = np.mean(network(x) != (x[:, 1] > 0.5))
    known = Hypotheses(2, 1, 5, ramp, margin_constant=2**5, tube_constant=10)
    assert 2 * known.printed_error_bound(1) < error < known.error_bound(1)


def test_erratum_a_horizon_just_outside_its_box_errs_far_from_the_boundary():
    """Class 1 is the whole cube, so there is no boundary at all; the ramp over the horizon still shows."""
    piece = Piece([0, 0.5], [1, 1], lambda base: np.full(len(base), 0.49), approximant=constant(0.49))
    lower = Piece([0, 0], [1, 0.5], lambda base: np.ones(len(base)), above=False, approximant=constant(1.0))
    network = build_classifier([piece, lower], 1, 10, barron_constant=0.1).network
    assert network(np.array([[0.5, 0.54], [0.5, 0.3], [0.5, 0.7]])) == pytest.approx([0.5, 1, 1])


@given(st.integers(2, 50), st.integers(1, 9), st.floats(0.5, 5), st.floats(0.5, 3), st.integers(1, 10**6))
def test_the_sizes_meet_the_error_that_theorem_3_needs(dim, boxes, gamma, constant, size):
    known = Hypotheses(dim, boxes, gamma, constant, 2, 3)
    width, neurons, weights, bound = known.sizes(size)
    assert known.printed_error_bound(width) <= size ** (-gamma / (2 + gamma)) / 2 * (1 + 1e-9)
    assert known.printed_error_bound(width - 1) >= size ** (-gamma / (2 + gamma)) / 2 * (1 - 1e-9)
    assert neurons == boxes * (4 * (dim + 1) + width + 1) + dim + 1
    assert weights == 41 * boxes * dim**2 * width and bound >= known.weight_bound(width)


def test_the_entropy_bound_by_hand():
    assert entropy_bound(1 / math.e, 3, 20, 1.5) == pytest.approx(20 * (11 + 5 * math.log(2) + 5 * math.log(20)))


@pytest.mark.parametrize(
    ("cover", "options", "message"),
    [
        (sphere_cover(2), {"margin_exponent": 0}, "γ > 0"),
        (sphere_cover(2), {"tube_exponent": 2}, r"\(0, 1\]"),
        (sphere_cover(2)[:1] * 2, {}, "overlap"),
        (sphere_cover(60), {"width": 4000}, "above the limit"),
        ([Piece([0], [1], np.sin)], {}, "d ≥ 2"),
        ([Piece([0, 0], [1, 2], np.sin)], {}, "low < high ≤ 1"),
        ([Piece([0, 0], [1, 1], np.sin, order=[0, 0])], {}, "each axis once"),
        ([Piece([0, 0], [1, 1], np.sin)], {}, "should map points"),
    ],
)
def test_requests_outside_the_theorem_are_refused(cover, options, message):
    with pytest.raises(InputError, match=message):
        build_classifier(cover, **({"width": 8, "margin_exponent": 1} | options))
