"""The intervals of curves.csv and comparisons.csv, by simulation, and what is said of them."""

import runpy

import numpy as np
import pandas as pd
import pytest
from known_curves import measured
from project import ROOT

from relurates.base.spreadsheets import as_plain_text, as_written
from relurates.curves.comparison import mean_curves, paired_differences
from relurates.measures.measure import Measure
from relurates.report.sentences import winners

ERRORS = {"a": 0.20, "b": 0.23}


def simulate(rng, seeds, is_data_set):
    """Two learners that mostly err on the same rows. Each seed tests on 200 of a table's 500, or on fresh ones."""
    rows = []
    hardness = rng.random(500)
    for seed in range(seeds):
        tested = rng.choice(hardness, 200, replace=False) if is_data_set else rng.random(200)
        for variant, error in ERRORS.items():
            risk = np.mean(tested < error + 0.01 * rng.normal())
            rows.append((variant, 10, seed, risk, np.sqrt(risk * (1 - risk) / 200)))
    return pd.DataFrame(rows, columns=["variant", "n", "seed", "risk", "risk_se"])


@pytest.mark.parametrize(("seeds", "fraction"), [(3, 0), (3, 0.4), (30, 0.4)])
def test_the_intervals_cover_the_risks_of_the_distribution(seeds, fraction):
    rng = np.random.default_rng(0)
    problems = [simulate(rng, seeds, fraction > 0) for _ in range(300)]
    curves = pd.concat(mean_curves(cells, fraction) for cells in problems)
    assert 0.92 < curves["variant"].map(ERRORS).between(curves["risk_low"], curves["risk_high"]).mean() < 0.995
    pairs = pd.concat(paired_differences(cells, fraction) for cells in problems)
    assert ((pairs["difference_low"] <= -0.03) & (pairs["difference_high"] >= -0.03)).mean() > 0.92
    assert set(pairs["winner"].dropna()) == {"a"}


@pytest.mark.parametrize(("title", "kind"), [("300 rows, a log-normal label", "mse"), ("40 subjects", "mse")])
def test_a_tables_interval_holds_the_truth_where_losses_are_skewed(title, kind):
    benchmark = runpy.run_path(ROOT / "benchmarks/intervals.py")
    case = next(case for case in benchmark["CASES"] if case.title == title)
    measure = Measure.kinds()[kind]()
    rng = np.random.default_rng(0)
    [truth] = benchmark["true_scores"](case, [measure], rng)
    table = benchmark["intervals"](case, measure, [benchmark["cells_of"](case, [measure], rng)[0] for _ in range(150)])
    assert ((table["risk_low"] <= truth) & (truth <= table["risk_high"])).mean() > 0.89
    assert table["risk_high"].median() < 3 * truth


def test_the_words_name_a_winner_only_where_it_beats_every_other():
    risks = {"default": [0.4, 0.21, 0.1, 0.05], "linear": [0.3, 0.21, 0.2, 0.2], "constant": [0.5] * 4}
    rows = [
        {"variant": variant, "n": 10**power, "seed": seed, "risk": risk + 1e-3 * (seed - 1) * len(variant)}
        for variant, curve in risks.items()
        for power, risk in enumerate(curve, 1)
        for seed in range(3)
    ]
    cells = pd.DataFrame(rows).assign(risk_se=0.01)
    assert winners(measured(cells)) == (
        "At n = 10, linear wins. At n = 100, no learner clearly wins. From n = 1,000 to 10,000, the network wins."
    )


@pytest.mark.parametrize("name", ["=1+1", "@SUM(A1)", "-x", "'=quoted", "-1", "'1'", "plain"])
def test_a_users_name_is_no_formula_in_a_spreadsheet(name):
    assert as_written(as_plain_text(name)) == name
    assert as_plain_text(name)[0] not in "=@+-" or name == "-1"


def test_an_error_rates_interval_ends_at_one():
    rows = [("a", n, seed, risk, 0.01) for n in (10, 20, 40) for seed, risk in enumerate((0.95, 0.9, 1))]
    cells = pd.DataFrame(rows, columns=["variant", "n", "seed", "risk", "risk_se"])
    assert list(measured(cells, test_fraction=0.4).table["risk_high"]) == [1, 1, 1]
