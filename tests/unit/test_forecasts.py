"""Forecasts, floors and needed sizes, against curves whose future is known."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known_curves import measured
from scipy import stats

import relurates as rr
from relurates.curves.outlook import Outlook, backtest
from relurates.report import outlook_words

SIZES = 32 * 2 ** np.arange(7)


def simulate(rng, law, seeds=5, noise=0.08, sizes=SIZES):
    size, seed = np.tile(sizes, seeds), np.repeat(range(seeds), len(sizes))
    return size, law(size) * np.exp(noise * rng.normal(size=len(size)) - noise**2 / 2), seed


def power_law(size):
    return 5 * size**-0.7


def plateau(size):
    return 0.2 + 3 / size


@pytest.mark.parametrize(("seeds", "sizes"), [(1, SIZES), (5, SIZES), (5, SIZES[:5]), (1, np.geomspace(32, 2048, 500))])
def test_noisy_power_laws_are_followed(seeds, sizes):
    rng = np.random.default_rng(0)
    misses = []
    for exponent in rng.uniform(0.2, 1, 100):
        size, error, seed = simulate(rng, lambda n, b=exponent: n**-b, seeds, 0.05, sizes)
        misses.append(np.log(rr.forecast(size, error, 8 * size.max(), seed).estimate * (8 * size.max()) ** exponent))
    assert np.median(np.abs(misses)) < 0.1


@pytest.mark.parametrize("exponent", [2, 5])
def test_steep_power_laws_are_followed(exponent):
    size, error, seed = simulate(np.random.default_rng(0), lambda n: n ** -float(exponent))
    made = rr.forecast(size, error, 2**14, seed)
    assert made.low < 2.0 ** (-14 * exponent) < made.high
    assert np.log2(made.estimate / error[-1]) == pytest.approx(-3 * exponent, rel=0.1)


def test_a_nearest_mean_classifier_under_label_noise_has_its_known_floor_and_future():
    """With classes at ±m in d dimensions, the rule sign(w·x) errs with the probability Φ(−w·m / ‖w‖)."""
    rng = np.random.default_rng(0)
    covered, floors, finite = [], [], []
    for flip, dim, shift in zip(
        rng.uniform(0.05, 0.3, 60), rng.integers(2, 30, 60), rng.uniform(1, 3, 60), strict=True
    ):

        def risks(sizes, flip=flip, dim=dim, shift=shift):
            w = rng.normal(size=(len(sizes), dim)) / np.sqrt(sizes)[:, None]
            w[:, 0] += (1 - 2 * flip) * shift
            return flip + (1 - 2 * flip) * stats.norm.cdf(-shift * w[:, 0] / np.linalg.norm(w, axis=1))

        size = np.tile(SIZES, 5)
        error = rng.binomial(5000, risks(size)) / 5000
        made = rr.forecast(size, error, 8 * SIZES[-1])
        covered.append(made.low <= risks(np.full(100, 8 * SIZES[-1])).mean() <= made.high)
        floor = flip + (1 - 2 * flip) * stats.norm.cdf(-shift)
        low, high = Outlook.of(size, error).floor()
        floors += [low <= floor <= high] if np.isfinite(low) else []
        finite.append(np.isfinite(rr.needed_size(size, error, 0.8 * floor).n))
    assert np.mean(covered) >= 0.93 and np.mean(finite) <= 0.04
    assert len(floors) > 40 and np.mean(floors) >= 0.93


def test_a_power_law_shows_no_floor():
    assert np.isnan(Outlook.of(*simulate(np.random.default_rng(0), power_law)).floor()).all()


@given(st.integers(0, 10**6), st.integers(-12, 12), st.integers(1, 1000))
def test_units_and_order_do_not_matter_and_quantiles_are_ordered(state, power, factor):
    rng = np.random.default_rng(state)
    size, error, seed = simulate(rng, plateau, rng.integers(1, 4), rng.uniform(0, 1))
    error[rng.random(len(error)) < 0.1] = 0
    at = np.array([50, 2048, 2100, 20_000, 10**9])
    order = rng.permutation(len(size))
    plain = rr.forecast(size, error, at, seed).quantiles
    scaled = rr.forecast(factor * size[order], 10.0**power * error[order], factor * at, seed[order]).quantiles
    assert scaled / 10.0**power == pytest.approx(plain, rel=1e-5, abs=1e-9)
    assert (plain >= 0).all() and (np.diff(plain) >= 0).all()


def test_the_chance_is_that_of_the_interval():
    size, error, seed = simulate(np.random.default_rng(0), power_law)
    made = rr.forecast(size, error, 10_000, seed)
    assert [made.chance(level) for level in (made.low, made.estimate, made.high)] == pytest.approx([0.025, 0.5, 0.975])


def test_each_kind_of_answer():
    size, error, seed = simulate(np.random.default_rng(0), power_law, noise=0.02)
    met, measured, later, far = (rr.needed_size(size, error, power_law(n), seed) for n in (2, 300, 8000, 1e12))
    assert (met.answer, met.n, met.n_low, met.extrapolated) == ("already_met", 32, 32, False)
    assert measured.answer == "measured" and measured.n == pytest.approx(300, rel=0.05)
    assert later.answer == "forecast" and later.n == pytest.approx(8000, rel=0.15) and later.extrapolated
    assert all(own.n_low <= truth <= own.n_high for own, truth in ((measured, 300), (later, 8000)))
    assert far.answer == "unknown" and np.isnan(far.n) and "still falls" in far.reason
    level = rr.needed_size(SIZES, plateau(SIZES), 0.1)
    assert (level.answer, level.n) == ("unlikely", np.inf)
    assert "3 sizes" in rr.needed_size([10, 20], [0.4, 0.3], 0.1).reason
    assert rr.needed_size([10], [np.nan], 0.1).answer == "unknown"


def test_zeros_reach_only_the_targets_that_the_test_set_resolves():
    size, error, limit = [10, 20, 40, 80], [0.1, 0.02, 0, 0], [np.nan, np.nan, 0.003, 0.003]
    assert rr.needed_size(size, error, 0.01, limit=limit).answer == "measured"
    assert "resolves only 0.003" in rr.needed_size(size, error, 1e-4, limit=limit).reason
    assert rr.forecast(size, [0] * 4, 1000, limit=[0.003] * 4).high == pytest.approx(0.003)


@given(st.lists(st.floats(0.001, 1), min_size=1, max_size=7), st.floats(0.001, 1))
def test_no_size_is_below_those_run_and_a_reached_target_is_never_denied(errors, target):
    sizes = SIZES[: len(errors)]
    needed = rr.needed_size(sizes, errors, target)
    assert (needed.answer in ("already_met", "measured")) == (min(errors) <= target)
    assert not needed.n < sizes[0] and not needed.n_low < sizes[0]
    assert not needed.n_low > needed.n and not needed.n > needed.n_high
    assert np.isfinite(needed.n) == (needed.answer in ("already_met", "measured", "forecast"))


@pytest.mark.parametrize(
    "arguments", [([1, 2], [1], 3), ([1, 2], [1, -1], 3), ([0, 2], [1, 1], 3), ([1, 2], [1, 1], 0)]
)
def test_bad_curves_are_refused(arguments):
    with pytest.raises(rr.InputError):
        rr.forecast(*arguments)


@pytest.mark.parametrize("law", [power_law, plateau])
def test_the_backtest_hides_an_eightfold_and_covers_it_with_a_finite_width(law):
    rng = np.random.default_rng(3)
    runs = pd.DataFrame([backtest(*simulate(rng, law)) for _ in range(100)])
    assert set(runs["hidden_n"] / runs["seen_n"]) == {8}
    assert runs["covered"].mean() > 0.92 and runs["width"].median() < 10


def two_learners(test_fraction=0.0, **wishes):
    """The first is ahead at every size run, and the second overtakes it at n = 3,000."""
    laws = {"flat": lambda n: 0.1 + 0.5 / n, "steep": lambda n: 0.1 * (n / 3000) ** -0.3, "constant": np.ones_like}
    cells = [pd.DataFrame({"variant": name, "n": SIZES, "risk": law(SIZES)}) for name, law in laws.items()]
    return measured(pd.concat(cells).assign(seed=0, risk_se=0.03), test_fraction=test_fraction, **wishes)


def test_each_target_has_its_own_best_learner():
    curves = two_learners(target_risks=[0.15, 0.07], budget=30_000)
    sizes = curves.sample_sizes
    best = sizes[sizes["best"]].set_index("target_risk")
    assert dict(best["variant"]) == {0.15: "flat", 0.07: "steep"} and "constant" not in set(sizes["variant"])
    assert best["risk_budget"][0.07] == pytest.approx(0.1 * 10**-0.3, rel=0.15)
    assert best["chance_2x"][0.07] < 0.1 and 0.7 < best["chance_10x"][0.07] <= best["chance_budget"][0.07]
    answers = outlook_words.targets(curves).query("learner.str.startswith('flat')")["answer"]
    assert answers.iloc[0] == "already met at the smallest size, n = 32" and answers.iloc[1].startswith("unlikely")


def test_a_lead_is_clear_only_if_the_intervals_do_not_overlap():
    sizes = two_learners(target_risks=[0.15]).sample_sizes
    assert list(sizes.loc[sizes["clear_lead"], "variant"]) == ["flat"]
    cells = pd.DataFrame({"n": SIZES, "risk": 0.1 + SIZES**-0.5})
    twins = pd.concat([cells.assign(variant="a"), cells.assign(variant="b", risk=1.01 * cells["risk"])])
    curves = measured(twins.assign(seed=0, risk_se=0.01), test_fraction=0.3, target_risks=[0.12])
    sizes = curves.sample_sizes
    assert sizes["best"].sum() == 1 and not sizes["clear_lead"].any()


def test_unset_targets_lie_on_both_sides_of_the_best_risk():
    targets = two_learners().sample_sizes["target_risk"]
    assert 0.04 < targets.min() < 0.1 < targets.max() < 0.13


@pytest.mark.parametrize("constant", [0.08, 0.104, 0.115, 0.5])
def test_no_unset_target_is_met_by_predicting_a_constant(constant):
    """With a rare class, the best learner's error lies just below that class's share."""
    laws = {"learner": 0.1 + 0.5 / SIZES, "constant": constant}
    cells = pd.concat(pd.DataFrame({"variant": name, "n": SIZES, "risk": risk}) for name, risk in laws.items())
    sizes = measured(cells.assign(seed=0, risk_se=0.01)).sample_sizes
    assert len(sizes) >= 2 and sizes["target_risk"].max() < constant
    assert (not sizes["extrapolated"].all()) == (constant > 0.11)


def test_a_small_data_set_widens_the_forecast_by_its_own_sampling_error():
    [flat] = two_learners(test_fraction=0.4).sample_sizes.head(1).itertuples()
    assert np.log(flat.risk_2x_high / flat.risk_2x) > 1.95 * np.sqrt(0.4) * 0.03 / flat.last_risk
