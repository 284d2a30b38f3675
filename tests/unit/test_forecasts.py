"""Forecasts, floors and needed sizes, against curves whose future is known."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known_curves import measured
from scipy import stats

import relurates as rr
from relurates.curves.backtest import backtest, last_seen
from relurates.curves.context import Context, MeanCurve
from relurates.curves.forecast import forecast
from relurates.curves.outlook import Outlook
from relurates.report import outlook_words
from relurates.studies.learning.panels import with_train_risk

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


def coverages(curves):
    """The shares of the truths within the central 50%, 80% and 95% intervals."""
    is_below = []
    for sizes, errors, context, later, truth in curves:
        size, seed = np.tile(sizes, len(errors)), np.repeat(range(len(errors)), len(sizes))
        is_below += list(truth[:, None] < forecast(size, errors.ravel(), later, seed, context=context).quantiles)
    shares = np.mean(is_below, axis=0)
    return shares[[5, 6, 7]] - shares[[3, 2, 1]]


def test_the_intervals_are_calibrated_and_are_not_without_the_widening(monkeypatch):
    """On new curves of the kinds that the networks were fitted to. Real ones stray further, which adds some width."""
    simulated = runpy.run_path(Path(__file__).parents[2] / "benchmarks/simulated_curves.py")["simulated_curve"]
    rng = np.random.default_rng(2)
    curves = [simulated(3, rng) for _ in range(400)]

    def is_calibrated():
        shares = coverages(curves)
        return (shares >= [0.45, 0.77, 0.94]).all() and (shares <= [0.65, 0.9, 0.99]).all()

    assert is_calibrated()
    monkeypatch.setattr("relurates.curves.forecast.WIDENING", 1)
    assert not is_calibrated()


def test_the_interval_allows_for_the_luck_of_a_small_test_set():
    """All sizes share one test set of 200 rows, which moves the whole curve."""
    rng = np.random.default_rng(0)
    covered = {None: [], 200: []}
    for luck in rng.binomial(200, 0.2, 100) / 200 - 0.2:
        size, error, seed = simulate(rng, lambda n, luck=luck: plateau(n) + luck, noise=0.02)
        for test_size, own in covered.items():
            made = rr.forecast(size, error, 4096, seed, test_size=test_size)
            own.append(made.low <= plateau(4096) <= made.high)
    assert np.mean(covered[200]) >= 0.9 and np.mean(covered[None]) < 0.7


def test_a_power_law_shows_no_floor():
    assert np.isnan(Outlook.of(*simulate(np.random.default_rng(0), power_law)).floor()).all()


@given(st.integers(0, 10**6), st.integers(-12, 12), st.integers(1, 1000))
def test_units_and_order_do_not_matter_and_quantiles_are_ordered(state, power, factor):
    rng = np.random.default_rng(state)
    size, error, seed = simulate(rng, plateau, rng.integers(1, 4), rng.uniform(0, 1))
    error[rng.random(len(error)) < 0.1] = 0
    at = np.array([50, 2048, 2100, 20_000, 10**9])
    order = rng.permutation(len(size))

    def quantiles(size, error, at, seed):
        training, other = (MeanCurve.of(size, share * error) for share in (0.6, 1.3))
        context = Context(training, False, [other], 2 * error.max(), is_linear=True) if state % 2 else Context()
        return forecast(size, error, at, seed, context=context).quantiles

    plain = quantiles(size, error, at, seed)
    scaled = quantiles(factor * size[order], 10.0**power * error[order], factor * at, seed[order])
    assert scaled / 10.0**power == pytest.approx(plain, rel=1e-5, abs=1e-9)
    assert (plain >= 0).all() and (np.diff(plain) >= 0).all()


def test_the_chance_is_that_of_the_interval():
    size, error, seed = simulate(np.random.default_rng(0), power_law)
    made = rr.forecast(size, error, 10_000, seed)
    assert [made.chance(level) for level in (made.low, made.estimate, made.high)] == pytest.approx([0.025, 0.5, 0.975])


def test_each_kind_of_answer():
    size, error, seed = simulate(np.random.default_rng(0), power_law, noise=0.02)
    met, measured, later, far = (rr.needed_size(size, error, power_law(n), seed) for n in (20, 300, 8000, 1e12))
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
    needed = Outlook.of(sizes, errors).needed(target)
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
    rows = []
    for _ in range(100):
        size, error, seed = simulate(rng, law)
        whole = Outlook.of(size, error, seed)
        is_seen = size <= last_seen(whole)
        rows.append(backtest(Outlook.of(size[is_seen], error[is_seen], seed[is_seen]), whole))
    runs = pd.DataFrame(rows)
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


def least_squares(rng, dim=40, sizes=SIZES[1:5], seeds=5):
    """Its test error is 1 + d/(n − d − 1) times the noise's variance, and its training error 1 − d/n times."""
    size, error, seed = simulate(rng, lambda n: 0.2 * (1 + dim / (n - dim - 1)), seeds, 0.03, sizes)
    train_error = simulate(rng, lambda n: 0.2 * (1 - dim / n), seeds, 0.03, sizes)[1]
    return size, error, seed, train_error


def test_the_training_error_sharpens_the_forecast_of_least_squares():
    rng = np.random.default_rng(0)
    alone, informed = [], []
    for dim in rng.integers(10, 40, 30):
        size, error, seed, train_error = least_squares(rng, dim)
        truth = 0.2 * (1 + dim / (4096 - dim - 1))
        for results, known in ((alone, {}), (informed, {"train_error": train_error})):
            made = rr.forecast(size, error, 4096, seed, **known)
            results.append([abs(np.log(made.estimate / truth)), made.high / made.low, made.low < truth < made.high])
    (miss, width, coverage), (old_miss, old_width, _) = np.mean(informed, axis=0), np.mean(alone, axis=0)
    assert miss < old_miss and width < old_width and coverage > 0.9


@pytest.mark.parametrize(("name", "is_held"), [("linear", True), ("LogisticRegression", True), ("network", False)])
def test_a_linear_learner_is_promised_nothing_below_its_training_error(name, is_held):
    """The test error alone is a power law, which would go on falling."""
    cells = pd.DataFrame({"variant": name, "n": SIZES, "seed": 0, "risk_se": np.nan, "risk": power_law(SIZES)})
    floor = 0.9 * cells["risk"].min()
    curves = measured(cells.assign(train_risk=floor))
    assert (curves.forecast([10**4, 10**6])["estimate"] >= floor * (1 - 1e-9)).all() == is_held
    assert np.isfinite(curves.needed(0.97 * floor)["n"].item()) != is_held


def full_cells(test_size=500):
    size, error, seed, train_error = least_squares(np.random.default_rng(0), 20, SIZES)
    own = pd.DataFrame({"variant": "linear", "n": size, "seed": seed, "risk": error, "train_risk": train_error})
    other = own.assign(variant="trees", risk=0.1 + size**-0.25, train_risk=0.0)
    cells = pd.concat([own, other, own.assign(variant="constant", risk=0.6)], ignore_index=True)
    return cells.assign(risk_se=np.sqrt(cells["risk"] * (1 - cells["risk"]) / test_size))


def test_the_bare_functions_agree_with_the_report():
    cells = full_cells(test_size=500)
    own, other = (cells[cells["variant"] == name] for name in ("linear", "trees"))
    known = {"seed": own["seed"], "train_error": own["train_risk"], "others": {"trees": other["risk"]}}
    known |= {"constant": 0.6, "linear": True, "test_size": 500}
    curves = measured(cells, test_fraction=1)
    made = rr.forecast(own["n"], own["risk"], 10_000, **known)
    reported = curves.forecast(10_000).iloc[0]
    assert [made.estimate, made.low, made.high] == pytest.approx(list(reported[["estimate", "low", "high"]]))
    needed = rr.needed_size(own["n"], own["risk"], 0.21, **known)
    assert [needed.n, needed.n_low, needed.n_high] == list(curves.needed(0.21).iloc[0][["n", "n_low", "n_high"]])


def test_the_backtest_is_of_the_forecast_that_the_smaller_sizes_would_have_got():
    cells = full_cells()
    tested = measured(cells, test_fraction=0.2).backtest
    earlier = measured(cells[cells["n"] <= 256], test_fraction=0.2).forecast(2048)
    assert tested[["risk", "risk_low", "risk_high"]].to_numpy() == pytest.approx(earlier[["estimate", "low", "high"]])


def test_each_part_of_the_context_counts_and_may_be_missing():
    cells = full_cells()
    counted = cells.drop(columns="train_risk").assign(train_error=0.1, test_errors=20, test_size=100)
    parts = [cells, counted, cells.assign(train_risk=np.nan)]
    parts += [cells[cells["variant"] != name] for name in ("trees", "constant")]
    highs = [measured(part).forecast(10_000)["high"][0] for part in parts]
    assert np.isfinite(highs).all() and len(set(highs)) == len(parts)


def test_with_a_known_bayes_risk_the_context_counts_from_there_too():
    cells = full_cells().assign(risk_se=np.nan)
    raised = cells.assign(excess_risk=cells["risk"], risk=cells["risk"] + 0.1, train_risk=cells["train_risk"] + 0.1)
    plain, noisy = (measured(own).forecast(10_000)["estimate"] for own in (cells, raised))
    assert list(noisy) == pytest.approx(list(plain + 0.1))


@pytest.mark.parametrize(
    ("measure", "expected"), [("error", 0.1), ("mse", 4), ("rmse", 2), ("balanced", None), ("auc", None)]
)
def test_the_training_risk_is_in_the_curves_own_measure_or_left_out(measure, expected):
    cells = with_train_risk(pd.DataFrame({"measure": [measure], "train_error": 0.1, "train_loss": 4.0}))
    assert cells.iloc[0].get("train_risk") == expected


def test_the_training_r2_is_measured_against_the_constant_of_the_same_sample():
    cells = pd.DataFrame({"variant": ["a", "a", "constant", "constant"], "seed": [0, 1, 1, 0], "n": 9, "measure": "r2"})
    assert list(with_train_risk(cells.assign(train_loss=[1, 1, 2, 4]))["train_risk"]) == [0.25, 0.5, 1, 1]


@pytest.mark.parametrize(
    ("size", "error", "target", "cause"),
    [
        ([100, 200, 400, 800], [0.7, 0.78, 0.83, 0.85], 0.9, "as an accuracy does"),
        ([100, 200, 400, 800], [70, 83, 82, 85], 90, "as an accuracy does"),
        ([100, 200, 400, 800], [0.05, 0.1, 0.2, 0.3], 0.4, "as an accuracy does"),
        ([100, 200, 400, 800], [0.3, 0.22, 0.17, 0.15], 10, "percentage"),
        ([1000, 1010, 1020], [0.3, 0.29, 0.28], 0.1, "too close together"),
    ],
)
def test_likely_mistakes_are_refused_with_their_cause(size, error, target, cause):
    with pytest.raises(rr.InputError, match=f"{cause}.*relurates.Curves.from_frame"):
        rr.needed_size(size, error, target)
    if cause != "percentage":
        with pytest.raises(rr.InputError, match=cause):
            rr.forecast(size, error, 10_000)


def test_an_error_that_really_rises_is_forecast():
    rising = np.linspace(0.2, 0.4, len(SIZES))
    cells = pd.DataFrame({"variant": "a", "n": SIZES, "seed": 0, "risk": rising, "risk_se": np.nan})
    assert measured(cells).forecast(4096)["estimate"].item() > 0.3
    assert rr.forecast(SIZES, rising, 4096, train_error=rising / 2).estimate > 0.3
    assert rr.forecast([100, 200, 400], [0.2, 0.21, 0.22], 800).estimate > 0.15


@pytest.mark.parametrize(
    "known",
    [
        {"test_size": 0.2},
        {"train_error": [0.1]},
        {"others": [0.3, 0.2, 0.1]},
        {"others": {"a": [1, -1, 1]}},
        {"constant": [0.5]},
    ],
)
def test_a_bad_optional_input_is_named(known):
    with pytest.raises(rr.InputError, match=next(iter(known))):
        rr.forecast([100, 200, 400], [0.3, 0.2, 0.15], 800, **known)
