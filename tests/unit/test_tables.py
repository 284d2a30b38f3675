"""The derived tables, from cells with known answers."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from relurates.curves.margin_exponent import MarginExponent
from relurates.curves.scale import Scale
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


def margin_tables(independent, gamma=2.0, changes=None, noisy=()):
    rows = [
        {"n": n, "seed": seed, "risk": 5 * n**slope} for (seed, slope), n in itertools.product(enumerate(SLOPES), SIZES)
    ]
    curve = {"problem": "p", "dim": 3, "gamma": gamma}
    cells = pd.DataFrame(rows).assign(**curve, variant="v", status="converged", risk_limit=np.nan, train_error=0.0)
    cells = cells.assign(one_class=False, risk_se=0.0)
    for (row, column), value in (changes or {}).items():
        cells.loc[row, column] = value
    made = dict(margin.cell_tables(cells, {"yardsticks": [], "facts": {}}, []))
    measured = {"margin_exponent": 6.0, "kind": "k", "fitted_within": 1, "distance": "exact", "proxy_error": np.nan}
    margins = pd.DataFrame([curve | measured])
    return dict(margin.rate_tables(made["cells.csv"], made["yardsticks.csv"], margins, noisy, analysis(independent)))


def test_only_problems_with_a_known_boundary_have_independent_cells():
    kinds = ClassificationProblem.kinds()
    assert {kind for kind in kinds if kinds[kind].independent_cells} == {"sphere", "ball", "horizon"}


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


@pytest.mark.parametrize(("gamma", "theory"), [(2.0, -0.5), (0.0, -0.75)])
def test_the_bounds_and_counts_of_a_margin_curve(gamma, theory):
    changes = {(0, "train_error"): 0.01, (1, "train_error"): 0.009, (2, "status"): "skipped", (2, "risk"): np.nan}
    [rate] = margin_tables([], gamma, changes)["rates.csv"].itertuples()
    assert (rate.theory, rate.theory_measured) == (theory, -0.75)
    assert (rate.points, rate.failed_fits, rate.skipped, rate.missing) == (11, 1, 1, 0)


def test_the_needed_size_is_that_of_the_mean_curve():
    sizes = margin_tables(independent=[])["sample_sizes.csv"]
    assert np.mean(5 * sizes["n"][0] ** SLOPES) == pytest.approx(0.02, rel=0.01)


def test_noisy_labels_get_no_verdict():
    [rate] = margin_tables([], noisy=["p"])["rates.csv"].itertuples()
    assert rate.verdict == "not_applicable"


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
    parts = cells.query("seed == 0")[[*CURVE, "n"]].assign(squared_bias=1.0, variance=lambda parts: parts["n"] / 200)
    theories = [curve | {"model": "cnn", "theory": -1 / 3}, curve | {"model": "kernel_ridge", "theory": -0.5}]
    rates = dict(regression.rate_tables(cells, cells[:0], parts, theories, analysis(True)))["rates.csv"]
    cnn = rates.set_index("model").loc["cnn"]
    columns = ["slope", "theory", "risk_over_kernel_ridge", "certified_share", "bias_share"]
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
