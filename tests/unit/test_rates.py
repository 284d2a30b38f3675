"""Slopes and their intervals, by simulation from known power laws."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from relurates.base.errors import InputError
from relurates.curves.precision import Scatter
from relurates.curves.rate import Rate, fit_rate

SIZES = np.array([499, 782, 1368, 2993, 8192, 28038])


def simulate(rng, seeds, shared=0.0, tails=np.inf):
    """Errors of 5·n^-0.7 with noise for each cell and, if `shared`, a level and a slope for each seed."""
    size, seed = np.tile(SIZES, seeds), np.repeat(range(seeds), len(SIZES))
    noise = rng.normal(size=len(size)) if np.isinf(tails) else rng.standard_t(tails, len(size))
    own = rng.normal(size=seeds)[seed] + 0.3 * rng.normal(size=seeds)[seed] * np.log(size / 3000)
    return size, 5 * size**-0.7 * np.exp(0.5 * noise + shared * own), seed


@pytest.mark.parametrize(
    ("seeds", "shared", "tails", "limit", "runs"),
    [
        (1, 0, np.inf, 0, 1000),
        (3, 0, np.inf, 0, 1000),
        (3, 1, np.inf, 0, 1000),
        (3, 1, 3, 0, 1000),
        (30, 1, np.inf, 0, 300),
        (3, 0, np.inf, 0.008, 400),  # about a quarter of the errors are seen as zero
    ],
)
def test_the_interval_covers_the_true_slope(seeds, shared, tails, limit, runs):
    rng, covered = np.random.default_rng(0), []
    for _ in range(runs):
        size, error, seed = simulate(rng, seeds, shared, tails)
        rate = fit_rate(size, np.where(error < limit, 0, error), seed, limit)
        covered.append(rate.slope_low <= -0.7 <= rate.slope_high)
    assert np.mean(covered) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 / runs))


@pytest.mark.parametrize("scatter", ["even", "shrinking", "outliers"])
def test_the_interval_for_independent_cells_covers_at_three_seeds(scatter):
    rng, size, covered = np.random.default_rng(0), np.tile(SIZES, 3), []
    for _ in range(2000):
        noise = rng.normal(size=len(size)) * (1000 / size if scatter == "shrinking" else 0.5)
        noise += 4 * (rng.random(len(size)) < 0.05) * (scatter == "outliers")
        rate = fit_rate(size, size**-0.7 * np.exp(noise))
        covered.append(rate.slope_low <= -0.7 <= rate.slope_high)
    assert 0.93 < np.mean(covered) < 0.98


def test_the_interval_is_students_on_the_seeds_own_slopes():
    size, error, seed = simulate(np.random.default_rng(1), 4, shared=1)
    slopes = [np.polyfit(np.log(SIZES), np.log(error[seed == s]), 1)[0] for s in range(4)]
    rate = fit_rate(size, error, seed)
    assert (rate.slope_low, rate.slope_high) == pytest.approx(stats.ttest_1samp(slopes, 0).confidence_interval())


def test_zeros_enter_as_upper_limits():
    size, error, seed = simulate(np.random.default_rng(2), 20)
    zero, x = error < 0.012, np.log(size)

    def cost(p):
        law = stats.norm(p[0] + p[1] * x, np.exp(p[2]))
        return -np.where(zero, law.logcdf(np.log(0.012)), law.logpdf(np.log(error))).sum()

    rate = fit_rate(size, np.where(zero, 0, error), seed, 0.012)
    assert rate.slope == pytest.approx(optimize.minimize(cost, [0, -1, 0]).x[1], abs=1e-4)
    assert (rate.points, rate.zeros) == (120, zero.sum())
    assert abs(rate.slope + 0.7) < abs(fit_rate(size[~zero], error[~zero]).slope + 0.7)


@given(st.floats(-6, 2), st.floats(1e-9, 1e3))
def test_an_exact_power_law(slope, level):
    rate = fit_rate(SIZES, level * SIZES**slope)
    assert [rate.slope_low, rate.slope, rate.slope_high] == pytest.approx([slope] * 3, abs=1e-6)


@pytest.mark.parametrize("errors", [[np.nan] * 3, [0, 0, 0], [0.1, np.nan, np.nan], [0.1, 0.01, np.nan]])
def test_too_little_data_is_inconclusive(errors):
    assert fit_rate([10, 20, 40], errors, limit=1e-3).verdict(-0.5) == "inconclusive"


@pytest.mark.parametrize(
    ("low", "high", "verdict"),
    [(-1, -0.6, "steeper"), (-0.6, -0.4, "consistent"), (-0.4, 0.9, "shallower"), (-2, 1, "inconclusive")],
)
def test_verdicts(low, high, verdict):
    assert Rate((low + high) / 2, low, high).verdict(-0.5) == verdict


def test_a_zero_without_a_limit_is_refused():
    with pytest.raises(InputError, match="needs a `limit`"):
        fit_rate([1, 2, 3], [1, 0.1, 0])


def test_the_slope_of_the_mean_follows_the_mean_and_its_interval_covers():
    """The scatter shrinks with n, so the mean falls faster than the geometric mean."""
    rng = np.random.default_rng(0)
    size = np.tile(SIZES, 12)
    seed = np.repeat(range(12), len(SIZES))
    variance = 0.2 * np.log(SIZES[-1] / size)
    covered = []
    for _ in range(300):
        error = size**-0.7 * np.exp(np.sqrt(variance) * rng.normal(size=len(size)))
        rate = fit_rate(size, error, seed, of_mean=True)
        covered.append(rate.slope_low <= -0.8 <= rate.slope_high)
    assert rate.slope == pytest.approx(np.polyfit(np.log(SIZES), np.log(error.reshape(12, -1).mean(0)), 1)[0])
    assert np.mean(covered) > 0.95


@pytest.mark.parametrize("seeds", [3, 8])
def test_the_means_interval_covers_when_the_seeds_miss_a_rare_bad_fit(seeds):
    """At the smallest size, one fit in twenty is 60 times worse. Leaving out seeds alone covers about half the time."""
    rng = np.random.default_rng(0)
    size = np.tile(SIZES, seeds)
    truth = np.polyfit(np.log(SIZES), np.log(SIZES**-0.7 * np.where(SIZES == 499, 0.95 + 0.05 * 60, 1)), 1)[0]
    covered = []
    for _ in range(150):
        is_bad = (size == 499) & (rng.random(len(size)) < 0.05)
        error = size**-0.7 * np.exp(0.5 * rng.normal(size=len(size))) * np.where(is_bad, 60, 1)
        rate = fit_rate(size, error, np.repeat(range(seeds), len(SIZES)), of_mean=True)
        covered.append(rate.slope_low <= truth <= rate.slope_high)
    assert np.mean(covered) > 0.95


@pytest.mark.parametrize("is_independent", [True, False])
def test_the_width_that_is_promised_for_more_seeds_and_sizes_comes_true(is_independent):
    rng = np.random.default_rng(0)

    def typical_half_width(sizes, seeds):
        size = np.tile(sizes, seeds)
        seed = None if is_independent else np.repeat(range(seeds), len(sizes))
        rates = [fit_rate(size, np.exp(rng.normal(size=len(size))), seed) for _ in range(200)]
        return np.sqrt(np.mean([(rate.slope_high - rate.slope) ** 2 for rate in rates]))

    scatter = Scatter(tuple(SIZES), 4, typical_half_width(SIZES, 4), is_independent=is_independent)
    more = (*SIZES, 200_000)
    seeds = scatter.seeds_for(0.15, more, most=100)
    assert scatter.half_width_with(more, seeds) <= 0.15 < scatter.half_width_with(more, seeds - 1)
    assert typical_half_width(more, seeds) == pytest.approx(0.15, rel=0.15)
