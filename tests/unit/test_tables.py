"""The derived tables, from cells with known answers."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from relurates.curves.margin_exponent import MarginExponent
from relurates.curves.rate import fit_rate
from relurates.curves.scale import Scale
from relurates.curves.shape import Shape
from relurates.problems.classification import ClassificationProblem
from relurates.studies.learning.analysis import Analysis
from relurates.studies.margin import tables as margin
from relurates.studies.margin.exponents import mass_curve, over_seeds
from relurates.studies.regression import tables as regression
from relurates.studies.regression.study import CURVE

SIZES = np.array([100, 200, 400, 800])
# Each seed's curve is an exact power law with a slope of its own.
SLOPES = np.array([-0.9, -1.0, -1.2])


def analysis(independent):
    correlated = [] if independent else ["p"]
    return Analysis(scale=Scale("error", worst=1), test_fractions={"p": 0}, correlated=correlated, target_risks=[0.02])


def margin_tables(independent, gamma=2.0, changes=None, law=None, sizes=SIZES, bound=np.nan, **known):
    """`law` gives the risk from n and the seed's own slope, and `known` the columns of margins.csv."""
    law = law or (lambda n, slope: 5 * n**slope)
    grid = itertools.product(enumerate(SLOPES), sizes)
    rows = [{"n": n, "seed": seed, "risk": law(n, slope)} for (seed, slope), n in grid]
    curve = {"problem": "p", "dim": 3, "gamma": gamma}
    cells = pd.DataFrame(rows).assign(**curve, variant="v", status="converged", risk_limit=np.nan, train_error=0.0)
    cells = cells.assign(one_class=False, risk_se=0.0)
    for (row, column), value in (changes or {}).items():
        cells.loc[row, column] = value
    measured = {"margin_exponent": 6.0, "kind": "k", "fitted_within": 1, "distance": "exact", "proxy_error": np.nan}
    declared = {"bayes_risk": 0, "true_exponent": np.nan, "theoretical_slope": np.nan}
    margins = pd.DataFrame([curve | measured | declared | known])
    bounds = pd.DataFrame({"problem": "p", "gamma": gamma, "n": sizes, "lower_bound": bound})
    made = dict(margin.cell_tables(cells, {"yardsticks": [], "facts": {}}, [], margins, bounds))
    return made | dict(margin.rate_tables(made["cells.csv"], made["yardsticks.csv"], margins, analysis(independent)))


def test_only_problems_with_a_known_boundary_have_independent_cells():
    kinds = ClassificationProblem.kinds()
    assert {kind for kind in kinds if kinds[kind].independent_cells} == {"sphere", "ball", "horizon", "pyramids"}


def test_cells_that_share_a_seeds_data_get_students_interval_over_the_seeds():
    [rate] = margin_tables(independent=[])["rates.csv"].itertuples()
    expected = stats.t.interval(0.95, len(SLOPES) - 1, SLOPES.mean(), stats.sem(SLOPES))
    assert (rate.slope_low, rate.slope_high) == pytest.approx(expected)


def test_independent_cells_get_welchs_interval():
    [rate] = margin_tables(independent=["p"])["rates.csv"].itertuples()
    x = np.log(SIZES)
    variances = ((x - x.mean()) / ((x - x.mean()) ** 2).sum()) ** 2 * (x * stats.sem(SLOPES)) ** 2
    freedom = variances.sum() ** 2 / (variances**2 / (len(SLOPES) - 1)).sum()
    expected = stats.t.interval(0.95, freedom, SLOPES.mean(), np.sqrt(variances.sum()))
    assert (rate.slope_low, rate.slope_high) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("known", "theory"),
    [
        ({}, -0.75),
        ({"margin_exponent": np.nan}, -0.5),
        ({"true_exponent": 3}, -0.6),
        ({"true_exponent": 3, "theoretical_slope": -1}, -1),
    ],
)
def test_the_bounds_and_counts_of_a_margin_curve(known, theory):
    changes = {(0, "train_error"): 0.01, (1, "train_error"): 0.009, (2, "status"): "skipped", (2, "risk"): np.nan}
    [rate] = margin_tables([], 2.0, changes, **known)["rates.csv"].itertuples()
    assert (rate.theory, rate.theory_nominal) == (theory, -0.5)
    assert (rate.points, rate.failed_fits, rate.skipped, rate.missing) == (11, 1, 1, 0)


def test_the_needed_size_is_that_of_the_mean_curve():
    sizes = margin_tables(independent=[])["sample_sizes.csv"]
    assert np.mean(5 * sizes["n"][0] ** SLOPES) == pytest.approx(0.02, rel=0.01)


def test_with_noisy_labels_the_slope_is_that_of_the_excess_risk():
    tables = margin_tables([], law=lambda n, slope: 0.1 + n**slope, bayes_risk=0.1)
    [rate] = tables["rates.csv"].itertuples()
    assert (rate.slope, rate.verdict) == (pytest.approx(SLOPES.mean()), "not_applicable")
    assert tables["cells.csv"]["excess_risk"][0] == pytest.approx(100**-0.9)
    assert tables["forecasts.csv"]["risk_low"].min() > 0.1 == pytest.approx(tables["curves.csv"]["lower_bound"][0])
    [needed] = tables["sample_sizes.csv"].itertuples()
    assert (needed.answer, needed.reason) == ("unlikely", "no learner gets below the Bayes risk of 0.1")


@pytest.mark.parametrize(
    ("law", "verdict"),
    [
        (lambda n: n**-0.5 * (1 + np.log(n)) / 10, "consistent"),
        (lambda n: n**-0.3, "shallower"),
        (lambda n: n**-0.6, "steeper"),
        (lambda n: 0.01 + 100 * n**-2, "plateau"),
        (lambda n: n**-0.5 / 10 + 1e4 * n**-2.5, "bends"),
    ],
)
def test_the_verdict_allows_for_the_log_factor_and_for_the_curves_shape(law, verdict):
    sizes = 100 * 4 ** np.arange(5)
    tables = margin_tables(
        [], law=lambda n, slope: law(float(n)) * n ** ((slope + 1) / 100), sizes=sizes, true_exponent=2
    )
    [rate] = tables["rates.csv"].itertuples()
    assert rate.verdict == verdict
    tail = np.polyfit(np.log(sizes[2:]), np.log(law(sizes[2:].astype(float))), 1)[0]
    assert (rate.tail_from, rate.tail_slope) == (1600, pytest.approx(tail, abs=1e-3))


def test_a_straight_curve_seldom_loses_its_verdict():
    rng = np.random.default_rng(0)
    curve = pd.DataFrame({"n": np.tile(100 * 3 ** np.arange(5), 4)})
    lost = []
    for _ in range(150):
        curve["risk"] = curve["n"] ** -0.5 * np.exp(0.5 * rng.normal(size=20))
        shape = Shape.of(curve, lambda part: fit_rate(part["n"], part["risk"]))
        lost.append(bool(shape.objection(-0.5)))
    assert np.mean(lost) < 0.04


@pytest.mark.parametrize(("bound", "verdict"), [(np.nan, "unfitted"), (0.01, "unfitted"), (0.03, "inconclusive")])
def test_a_fit_has_failed_unless_it_errs_less_than_the_lower_bound(bound, verdict):
    changes = {(row, "train_error"): 0.02 for row in range(7)}
    tables = margin_tables([], changes=changes, bound=bound)
    [rate] = tables["rates.csv"].itertuples()
    assert rate.verdict == verdict
    assert rate.most_over_lower_bound == pytest.approx(np.mean(5 * 100**SLOPES) / bound, nan_ok=True)
    assert list(tables["curves.csv"]["lower_bound"]) == pytest.approx([bound] * 4, nan_ok=True)


@pytest.mark.parametrize(("exponents", "reach"), [([2.0], 0.5), ([1.99, 2.0, 2.01], 0.5), ([1.6, 2.0, 2.4], 0.99365)])
def test_the_exponents_interval_is_the_wider_of_the_seeds_own_and_students(exponents, reach):
    row = over_seeds([MarginExponent(exponent, exponent - 0.5, exponent + 0.5, 20, 0.1) for exponent in exponents])
    assert (row["margin_exponent_low"], row["margin_exponent_high"]) == pytest.approx((2 - reach, 2 + reach), abs=1e-4)


def test_the_mass_curve_is_the_empirical_distribution():
    distance = np.random.default_rng(0).random(500)
    curve = mass_curve(np.append(distance, 0))
    assert list(curve["mass"]) == [np.mean(distance <= reach) for reach in curve["distance"]]


def test_the_regression_rates_compare_each_model_with_kernel_ridge_on_the_same_samples():
    curve = {"layers": np.nan, "k": 1, "target": "holder", "dim": 1, "alpha": 0.5}
    rows = []
    for (model, factor), n, seed in itertools.product({"cnn": 3, "kernel_ridge": 1}.items(), SIZES, range(2)):
        risk = factor * (1 + seed) / n
        rows.append(curve | {"model": model, "n": n, "seed": seed, "risk": risk, "certified": seed == 0 and n > 100})
    cells = pd.DataFrame(rows).assign(status="fitted", problem="p", variant=lambda cells: cells["model"], risk_se=0.0)
    cells["lower_bound"] = np.nan
    parts = cells.query("seed == 0")[[*CURVE, "n"]].assign(squared_bias=1.0, variance=lambda parts: parts["n"] / 200)
    theories = [curve | {"model": "cnn", "theory": -1 / 3}, curve | {"model": "kernel_ridge", "theory": -0.5}]
    rates = dict(regression.rate_tables(cells, cells[:0], parts, theories, analysis(True)))["rates.csv"]
    cnn = rates.set_index("model").loc["cnn"]
    columns = ["slope", "theory", "risk_over_kernel_ridge", "certified_share", "bias_share"]
    assert (cnn["tail_slope"], cnn["tail_from"]) == (pytest.approx(-1), 200)
    assert list(cnn[columns]) == pytest.approx([-1, -1 / 3, 3, 3 / 8, 1 / 5])


def test_risks_on_few_errors_are_marked_in_every_table():
    tables = margin_tables([], changes={(3, "risk_se"): 0.7 * 5 * 800 ** SLOPES[0], (7, "risk_se"): 1e-4})
    [rate] = tables["rates.csv"].itertuples()
    assert rate.unresolved == 1
    assert f"${rate.slope:.2f}\\ [{rate.slope_low:.2f}, {rate.slope_high:.2f}]$$^\\dagger$" in tables["rates.tex"]
    assert "dagger" not in margin_tables([])["rates.tex"]


def test_a_learner_that_predicts_one_class_gets_no_verdict():
    [rate] = margin_tables([], changes={(row, "one_class"): True for row in range(7)})["rates.csv"].itertuples()
    assert (rate.verdict, rate.mean_verdict) == ("not_applicable", "not_applicable")
