"""Pools, the filter and the two estimates of risk, against the paper's counts and closed forms."""

import hashlib
from fractions import Fraction
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.linear_model import LinearRegression, LogisticRegression

from relurates.base.errors import InputError
from relurates.curves.margin_exponent import estimate_margin
from relurates.functions import bump
from relurates.learners.network import NetworkLearner
from relurates.problems.data_file import DataFile
from relurates.problems.download import download
from relurates.problems.filter import draw_filter
from relurates.problems.kinds.ball import Ball
from relurates.problems.kinds.custom import Custom
from relurates.problems.kinds.horizon import Horizon
from relurates.problems.kinds.mnist import BUNDLED, BUNDLED_SHA256, Mnist
from relurates.problems.kinds.sphere import Sphere
from relurates.problems.pool import Pool
from relurates.problems.proxy import Proxy, Rescaling
from relurates.problems.risk import count_errors, weighted_risk
from relurates.problems.smote import oversample, oversampled_pairs
from relurates.problems.stages import write_stage

GRID = {"gammas": [1], "sizes": [1]}


def prepared(problem, folder):
    for stage, name in problem.stage_files.items():
        write_stage(stage, problem, [], folder, 0, folder / name)
    return lambda gamma: problem.population(folder, 0, gamma)


def digits_pool(path):
    return Mnist(**GRID).draw_pool([DataFile.read(path, "path")], 0)


@pytest.fixture(scope="module")
def sphere(tmp_path_factory):
    return prepared(Sphere(kind="sphere", dim=5, **GRID), tmp_path_factory.mktemp("sphere"))


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    problem = Horizon(kind="horizon", dim=4, train_pool=1000, test_pool=100_000, **GRID)
    return prepared(problem, tmp_path_factory.mktemp("horizon"))


def sphere_mass(distance, gamma):
    """μ(dist ≤ distance), for distances up to c = 0.48."""
    return distance ** (gamma + 1) / ((gamma + 1) * 0.48**gamma) / (0.48 / (gamma + 1) + 0.02)


def test_the_sphere_reaches_the_papers_counts(sphere):
    population = sphere(5.0)
    assert len(population.train) >= 120_025 and len(population.test) >= 400_108
    assert len(population.test) / 2_030_000 == pytest.approx(0.2, abs=0.002)
    assert sum(len(label) for _, label in population.test_set(1)) == 400_108


@pytest.mark.parametrize("gamma", [0.1, 2.278, 5.0])
def test_a_sphere_sample_has_the_thinned_law(sphere, gamma):
    sample = sphere(gamma).sample(20_000)
    x, label = sample.x, sample.y
    offset = np.linalg.norm(x, axis=1) - 0.5
    assert x.min() >= 0 and x.max() <= 1 and np.array_equal(label, offset > 0)
    inner = np.abs(offset[np.abs(offset) < 0.48])
    assert stats.kstest(sphere_mass(inner, gamma) / sphere_mass(0.48, gamma), "uniform").pvalue > 1e-3


@pytest.mark.parametrize("gamma", [0.1, 1.0, 5.0])
def test_the_measured_exponent_is_the_known_one(sphere, graph, gamma):
    assert sphere(gamma).measured.exponent == pytest.approx(gamma + 1, rel=0.03)
    x, label = next(graph(gamma).test_set(1))
    offset = x[:, -1] - bump.height(x[:, :-1])
    assert x.min() >= 0 and x.max() <= 1 and (label == (offset > 0))[np.abs(offset) > 1e-6].all()
    assert graph(gamma).measured.exponent == pytest.approx(gamma, rel=0.03)
    assert np.mean(np.abs(offset) < 0.2) == pytest.approx((0.2 / 0.35) ** gamma, abs=0.01)


def test_the_exponents_interval_covers():
    rng = np.random.default_rng(0)
    fits = [estimate_margin(rng.random(300) ** (1 / 2.5)) for _ in range(2000)]
    assert np.mean([fit.low <= 2.5 <= fit.high for fit in fits]) == pytest.approx(0.95, abs=0.015)


@pytest.mark.parametrize("count", [1000, 30_000])
@pytest.mark.parametrize("far", [1, 5])
def test_the_exponent_is_that_of_the_few_points_near_the_boundary(count, far):
    rng = np.random.default_rng(0)
    fits = [estimate_margin(rng.random(count) + far * (rng.random(count) > 0.05)) for _ in range(200)]
    assert np.mean([fit.low <= 1 <= fit.high for fit in fits]) > 0.9


def test_rounded_distances_keep_their_exponent_and_a_gap_has_none():
    distance = np.random.default_rng(0).random(10_000)
    assert estimate_margin(distance.round(3)).exponent == pytest.approx(1, abs=0.1)
    assert np.isnan(estimate_margin(1 + distance).exponent) and np.isnan(estimate_margin(np.ones(50)).exponent)


@pytest.mark.parametrize(("gamma", "step"), [(0.5, 0.01), (0.5, 0.05), (1, 0.1), (3, 0.01)])
def test_coarsely_rounded_distances_keep_their_exponent_and_its_interval(gamma, step):
    rng = np.random.default_rng(0)
    samples = (rng.random((40, 10_000)) ** (1 / gamma) / step).round() * step
    fits = [estimate_margin(distance.astype(np.float32)) for distance in samples]
    assert np.mean([fit.exponent for fit in fits]) == pytest.approx(gamma, rel=0.05)
    assert np.mean([fit.low <= gamma <= fit.high for fit in fits]) >= 0.85


def test_rounding_hides_neither_the_end_of_the_law_nor_a_gap():
    rng = np.random.default_rng(0)
    distance = rng.random(30_000) + (rng.random(30_000) > 0.05)
    assert estimate_margin(distance.round(2)).exponent == pytest.approx(1, abs=0.15)
    assert np.isnan(estimate_margin(1 + rng.random(10_000).round(2)).exponent)


@pytest.mark.parametrize("gamma", [0.0, 1.0, 5.0])
def test_a_known_boundarys_exponent_uses_the_whole_nearest_tenth(sphere, graph, gamma):
    for population in (sphere(gamma), graph(gamma)):
        assert population.measured.points == len(population.test) // 10


@pytest.mark.parametrize("shift", [0, 0.1])
def test_label_noise_is_the_floor_of_the_counted_and_the_weighted_risk(tmp_path, shift):
    population = prepared(Sphere(dim=3, noise=0.2, train_pool=40_000, test_pool=100_000, **GRID), tmp_path)(0)
    measured = population.measure(lambda x: np.linalg.norm(x, axis=1) - 0.5 - shift, population.sample(20_000))
    errors = [measured["train_error"], measured["test_errors"] / measured["test_size"], measured["risk"]]
    assert errors == pytest.approx([0.2 + 0.6 * shift] * 3, abs=0.01)


@pytest.mark.parametrize("gamma", [0.644, 5.0])
@pytest.mark.parametrize("risk", [1e-2, 1e-5, 1e-9])
def test_the_weighted_risk_of_a_sphere_that_is_too_large(sphere, gamma, risk):
    shift = (2 * risk / sphere_mass(1, gamma)) ** (1 / (gamma + 1))
    estimate = weighted_risk(lambda x: np.linalg.norm(x, axis=1) - 0.5 - shift, sphere(gamma).weighted_set(1))
    assert abs(estimate["risk"] - risk) < 4 * estimate["risk_se"] < 0.15 * risk


def test_the_standard_error_is_the_spread_of_the_estimate(graph):
    """A horizon tilted by t·x₁ errs with probability E[½(t·x₁/h)^γ] = ½(t/h)^γ/(γ+1)."""
    population, tilt = graph(3.0), 0.002
    population.problem = population.problem.model_copy(update={"risk_points": 4000})

    def tilted(x):
        return x[:, -1] - bump.height(x[:, :-1]) - tilt * x[:, 0]

    estimates = [weighted_risk(tilted, population.weighted_set(size)) for size in range(200)]
    scores = [(e["risk"] - (tilt / 0.35) ** 3 / 8) / e["risk_se"] for e in estimates]
    assert abs(np.median(scores)) < 0.3 and 0.85 < np.std(scores) < 1.25


def test_both_risks_of_a_stored_pool(tmp_path):
    """Uniform points, the boundary x₁ = ½ and c = ½: a shift by s errs with probability ½(2s)^(γ+1)."""
    (tmp_path / "plane.py").write_text("def signed_distance(x):\n    return x[:, 0] - 0.5\n")
    problem = Custom(kind="custom", path=tmp_path / "plane.py", dim=2, radius=0.5, **GRID)
    population = prepared(problem, tmp_path)(4.0)
    errors, size = count_errors(lambda x: x[:, 0] - 0.7, population.test_set(1))
    assert stats.binomtest(errors, size, 0.4**5 / 2).pvalue > 1e-3
    estimate = weighted_risk(lambda x: x[:, 0] - 0.505, population.weighted_set(1))
    assert abs(estimate["risk"] - 0.01**5 / 2) < 4 * estimate["risk_se"] < 1e-11
    perfect = weighted_risk(lambda x: x[:, 0] - 0.5, population.weighted_set(1))
    assert perfect["risk"] == 0 and perfect["risk_limit"] == pytest.approx(3 / size, rel=0.05)


@given(st.floats(0.01, 1.5), st.floats(0.1, 6))
def test_a_point_survives_with_the_papers_probability(closeness, gamma):
    survived = draw_filter(np.full(20_000, 0.4 * closeness), 0.4, 0)["survives_to"] >= gamma
    assert survived.mean() == pytest.approx(min(1, closeness**gamma), abs=0.015)


@given(st.integers(2, 300), st.sampled_from([Fraction(1), Fraction(2), Fraction(4), Fraction(1, 2)]))
def test_the_width_at_and_beside_exact_powers(base, gamma):
    exponent = 2 / (gamma + 2)
    size = base**exponent.denominator
    assert NetworkLearner().width(size, float(gamma)) == base**exponent.numerator
    assert size > 10**9 or NetworkLearner().width(size + 1, float(gamma)) == base**exponent.numerator + 1


def test_mnist_is_split_before_smote_and_has_the_papers_size(tmp_path):
    assert hashlib.sha256(BUNDLED.read_bytes()).hexdigest() == BUNDLED_SHA256
    digits_pool(BUNDLED).save(tmp_path / "pool.npz")
    assert (tmp_path / "pool.npz").stat().st_size < 3e6
    pool = Pool.load(tmp_path / "pool.npz")
    train, test = np.split(pool.points(slice(None)), [pool.train])
    # 7,877 ones split 60/40, times 1.95. The paper's unstratified split gave 18,576 and 12,146.
    assert (len(train), len(test)) == (2 * 9216, 2 * 6145)
    assert pool.label[: pool.train].mean() == pool.label[pool.train :].mean() == 0.5
    assert train.min() == 0 and train.max() <= 1
    assert not {image.tobytes() for image in train} & {image.tobytes() for image in test}


@given(st.integers(0, 1000))
def test_smotes_pairs_give_smotes_own_points(seed):
    x = np.random.default_rng(seed).random((40, 3))
    label = np.arange(40) % 3 == 0
    points, labels = oversample(x, label, 1.95, np.random.default_rng(seed))
    first, second, step, own_labels = oversampled_pairs(x, label, 1.95, np.random.default_rng(seed))
    assert x[first] + step[:, None] * (x[second] - x[first]) == pytest.approx(points)
    assert np.array_equal(own_labels, labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda a: {"x": a["x_train"]}, "x_train"),
        (lambda a: a | {"x_train": a["x_train"] / 255, "x_test": a["x_test"] / 255}, "0 to 255"),
        (lambda a: a | {"y_train": 0 * a["y_train"], "y_test": 0 * a["y_test"]}, "no image of the digit 1"),
    ],
)
def test_a_wrong_mnist_file_is_named(tmp_path, change, message):
    np.savez(tmp_path / "own.npz", **change({key: array[:50] for key, array in np.load(BUNDLED).items()}))
    with pytest.raises(InputError, match=message):
        digits_pool(tmp_path / "own.npz")


def test_a_download_is_kept_only_if_its_checksum_holds(tmp_path):
    with pytest.raises(InputError, match="SHA-256"):
        download(BUNDLED.as_uri(), "0" * 64, tmp_path / "mnist.npz")
    assert not list(tmp_path.iterdir())
    download(BUNDLED.as_uri(), BUNDLED_SHA256, tmp_path / "mnist.npz")
    assert (tmp_path / "mnist.npz").read_bytes() == BUNDLED.read_bytes()


@given(st.floats(0.1, 100), st.floats(0.3, 0.7))
def test_the_proxy_is_the_papers_map_at_the_temperature_that_thins(confidence, survival):
    rng = np.random.default_rng(0)
    label = rng.random(10_000) < 0.4
    logit = confidence * (np.where(label, 3, -3) + rng.normal(size=10_000))
    rescaling = Rescaling.fit(logit, label, Proxy(survival=survival))
    distance = rescaling.distance(logit, label)

    right = (logit >= 0) == label
    assert (distance[~right] == 0).all() and (distance[right] == 0).sum() == 10
    assert np.mean((2 * distance[distance > 0]) ** 5) == pytest.approx(survival, abs=1e-6)
    output = 1 / (1 + np.exp(-logit[right] / rescaling.temperature))
    edge = np.abs(output - 0.5)[distance[right] == 0].max()
    t = np.interp(output, [output.min(), 0.5 - edge, 0.5 + edge, output.max()], [0, 0.5, 0.5, 1])
    np.testing.assert_allclose(distance[right], np.abs(t - 0.5), atol=1e-9)


@pytest.mark.parametrize("dim", [3, 50])
def test_a_ball_has_the_spheres_radii_and_no_hyperplane_comes_near(tmp_path, dim):
    sample = prepared(Ball(dim=dim, train_pool=100_000, test_pool=1000, **GRID), tmp_path)(3.0).sample(20_000)
    offset = np.linalg.norm(sample.x, axis=1) - 0.5
    assert np.array_equal(sample.y, offset > 0)
    inner = np.abs(offset[np.abs(offset) < 0.48])
    assert stats.kstest(sphere_mass(inner, 3) / sphere_mass(0.48, 3), "uniform").pvalue > 1e-3
    along_diagonal = sample.x.sum(axis=1)
    assert min(np.mean((along_diagonal > cut) != sample.y) for cut in np.linspace(-1, 1, 81)) > 0.25
    assert LogisticRegression().fit(sample.x, sample.y).score(sample.x, sample.y) < 0.75


@pytest.mark.parametrize("dim", [3, 50, 500])
def test_the_wave_stays_curved_and_has_exactly_the_exponent(tmp_path, dim):
    population = prepared(Horizon(dim=dim, boundary="wave", train_pool=20_000, test_pool=100, **GRID), tmp_path)(2.0)
    sample = population.sample(20_000)
    base = sample.x[:, :-1].astype(float)
    height = 0.5 + 0.15 * np.cos(2 * np.pi * (base.mean(axis=1) - 0.5) * np.sqrt(dim - 1))
    offset = sample.x[:, -1] - height
    assert sample.x.min() >= 0 and sample.x.max() <= 1 and np.array_equal(sample.y, offset > 0)
    assert stats.kstest((np.abs(offset) / 0.35) ** 2, "uniform").pvalue > 1e-3
    assert np.std(height - LinearRegression().fit(base, height).predict(base)) > 0.09


def test_a_download_that_is_cut_short_says_so_and_leaves_no_file(tmp_path):
    class CutShort(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", "5000")
            self.end_headers()
            self.wfile.write(b"x" * 1200)

    with HTTPServer(("127.0.0.1", 0), CutShort) as server, pytest.raises(InputError, match="broke off after 1,200"):
        Thread(target=server.handle_request).start()
        download(f"http://127.0.0.1:{server.server_port}/mnist.npz", BUNDLED_SHA256, tmp_path / "mnist.npz")
    assert not list(tmp_path.iterdir())
