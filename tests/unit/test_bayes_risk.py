"""The random Hölder targets, and the floor under every estimator's risk on them."""

import math

import numpy as np
import pandas as pd
import pytest
from project import ROOT
from scipy import integrate, interpolate, special, stats

from relurates.functions import bayes_risk
from relurates.functions.bayes_risk import bayes_risk_bound, kernel
from relurates.functions.points import ball_points, sphere_points
from relurates.functions.spline_bumps import (
    FISHER_INFORMATION,
    SHAPE,
    SHIFT,
    SPACING,
    SPREAD,
    VARIANCE,
    SplineBumps,
    coefficients,
)
from relurates.problems.target import NoisyTarget, Target, common_test_points
from relurates.studies.learning.study import describe
from relurates.studies.regression import floors, tables
from relurates.studies.regression.study import Regression
from relurates.sweep.places import Places

NOISE = 0.1
COEFFICIENT = stats.beta(SHAPE, SHAPE, loc=-1, scale=2)


def target(dim=1, alpha=1.5, **keys):
    usual = {"target": "bumps", "power": 1, "target_seed": 0, "noise": NOISE, "test_size": 128}
    return Target(dim=dim, alpha=alpha, **usual | keys)


def features(prior, x):
    """Every bump that touches the cube [−1, 1]^d at the points x, from SciPy's B-spline."""
    spline = interpolate.BSpline.basis_element(np.arange(prior.degree + 2), extrapolate=False)
    columns = []
    for level, amplitude in enumerate(prior.amplitudes):
        ends = np.array([-1, 1]) * 2**level / SPACING - level * SHIFT
        knots = np.arange(math.floor(ends[0]) - prior.degree, math.ceil(ends[1]))
        products = np.full((len(x), 1), amplitude)
        for axis in x.T:
            values = np.nan_to_num(spline(axis[:, None] * 2**level / SPACING - level * SHIFT - knots))
            products = np.einsum("ij,ik->ijk", products, values).reshape(len(x), -1)
        columns.append(products)
    return np.hstack(columns)


def test_the_coefficients_are_independent_with_the_stated_density_and_information():
    names = np.arange(40_000, dtype=np.uint64)
    first, second = (coefficients(names, np.uint64(key)) for key in (1, 2))
    assert stats.kstest(first, COEFFICIENT.cdf).pvalue > 0.01
    assert np.abs(np.corrcoef([first, second, np.roll(first, 1)]) - np.eye(3)).max() < 0.02
    information = integrate.quad(lambda t: (2 * (SHAPE - 1) * t / (1 - t**2)) ** 2 * COEFFICIENT.pdf(t), -1, 1)[0]
    assert (COEFFICIENT.var(), information) == pytest.approx((VARIANCE, FISHER_INFORMATION))


@pytest.mark.parametrize(("dim", "alpha"), [(1, 0.5), (1, 2.5), (2, 1.5), (3, 0.5)])
def test_the_kernel_is_that_of_scipys_splines(dim, alpha):
    prior = SplineBumps(dim, alpha, levels=3)
    x, other = ball_points(120, dim, np.random.default_rng(0)).reshape(2, 60, dim)
    assert kernel(prior, x, other) == pytest.approx(features(prior, x) @ features(prior, other).T, abs=1e-12)


@pytest.mark.parametrize(("dim", "alpha"), [(1, 0.5), (2, 0.5), (1, 1.5), (2, 1.5)])
def test_a_draw_lies_in_the_holder_ball_and_is_no_smoother(dim, alpha):
    prior = SplineBumps(dim, alpha)
    order, fraction = divmod(alpha, 1)
    sums = 1 / (1 - 2**-fraction) + 1 / (1 - 2 ** (fraction - 1))
    radius = 2 * prior.amplitudes[0] * (2 / SPACING) ** order * (math.sqrt(dim) / SPACING) ** fraction * sums
    rng = np.random.default_rng(0)
    function = prior.draw(rng)
    step = 1e-8 * np.eye(dim)[0]
    derivative = (lambda x: (function(x + step) - function(x)) / 1e-8) if order else function
    x = ball_points(200, dim, rng)
    values = derivative(x)
    quotients = [
        np.abs(derivative(x + distance * sphere_points(len(x), dim, rng)) - values).max() / distance**fraction
        for distance in (1e-1, 1e-2, 1e-3, 1e-4)
    ]
    assert max(np.abs(values).max(), *quotients) < radius
    assert max(quotients) < 2 * min(quotients)


def test_the_bound_is_just_below_the_risk_of_the_posterior_mean():
    """Five bumps and six points: the posterior is found by weighting many draws from the prior."""
    rng = np.random.default_rng(0)
    prior = SplineBumps(1, 0.5, levels=1)
    x, fresh = ball_points(6, 1, rng), ball_points(50, 1, rng)
    draws = 2 * rng.beta(SHAPE, SHAPE, (20_000, 5)) - 1
    seen, unseen = (draws @ features(prior, points).T for points in (x, fresh))
    labels = seen[:300] + NOISE * rng.standard_normal((300, len(x)))
    posterior = special.softmax((labels @ seen.T - (seen**2).sum(axis=1) / 2) / NOISE**2, axis=1)
    risk = np.mean(posterior @ unseen**2 - (posterior @ unseen) ** 2)
    assert 1 < risk / bayes_risk_bound(prior, x, fresh, NOISE) < VARIANCE * FISHER_INFORMATION


@pytest.mark.parametrize(("dim", "alpha"), [(1, 0.5), (2, 1.5)])
def test_the_best_linear_estimator_comes_within_six_percent_of_the_bound(dim, alpha, monkeypatch):
    monkeypatch.setattr(bayes_risk, "BLOCK", 50)
    rng = np.random.default_rng(0)
    prior = SplineBumps(dim, alpha, levels=6)
    points = ball_points(128, dim, rng)
    x, fresh = points[:48], points[48:]
    weights = np.linalg.solve(kernel(prior, x, x) + NOISE**2 / VARIANCE * np.eye(len(x)), kernel(prior, x, fresh))
    values = np.array([prior.draw(rng)(points) for _ in range(300)])
    errors = (values[:, :48] + NOISE * rng.standard_normal((300, 48))) @ weights - values[:, 48:]
    assert np.sqrt(np.mean(values**2)) == pytest.approx(SPREAD, rel=0.05)
    assert 1 < np.mean(errors**2) / bayes_risk_bound(prior, x, fresh, NOISE) < 1.09


@pytest.mark.parametrize(("dim", "alpha"), [(1, 0.5), (1, 1.5), (2, 0.5), (2, 1.5)])
def test_the_floor_falls_at_the_minimax_rate_and_is_above_that_of_any_one_level(dim, alpha):
    problem = target(dim, alpha)
    first, last = (floors.sample_floor(problem, size, seed=0) for size in (128, 1024))
    assert math.log(last / first, 8) == pytest.approx(-2 * alpha / (2 * alpha + dim), abs=0.06)
    prior = problem.prior
    share = (SPACING / 2 ** np.arange(prior.levels)) ** dim * special.gamma(dim / 2 + 1) / np.pi ** (dim / 2)
    information = FISHER_INFORMATION + 1024 * share * prior.amplitudes**2 / NOISE**2
    assert last > max(prior.amplitudes**2 / prior.overlap / information)


def test_each_seed_learns_its_own_function_at_every_size_and_is_tested_on_it():
    problem = target(noise=0.0)
    first, second = (NoisyTarget(problem, seed) for seed in (0, 1))
    sample = second.sample(16)
    assert second.measure(second.function, sample)["train_loss"] == second.measure(second.function, sample)["risk"] == 0
    assert second.measure(first.function, sample)["risk"] > 1e-3
    assert "errors" not in second.measure(second.function, sample)
    points = common_test_points(problem)
    assert not np.allclose(target(target_seed=1).function(0)(points), first.function(points))


def test_there_is_no_floor_where_it_cannot_be_computed():
    assert math.isnan(floors.sample_floor(target(), floors.MAX_SIZE + 1, seed=0))
    assert math.isnan(floors.sample_floor(target(noise=0.0), 64, seed=0))
    assert 0 < floors.sample_floor(target(noise=floors.LEAST_NOISE), 512, seed=0) < 1e-7


def test_bumps_are_left_out_in_high_dimensions():
    study = Regression(targets=["bumps", "holder"], dims=[6, 7, 11], models=["kernel_ridge"])
    assert [study.dims_of(*key) for key in study.classes] == [[6, 7], [6], [6, 7, 11], [6, 7, 11]]
    with pytest.raises(ValueError, match="lower `dims` or `alphas`"):
        Regression(targets=["bumps"], dims=[11])


def test_the_tables_and_the_report_give_each_estimators_distance_from_the_floor(tmp_path):
    keys = {"dims": [1], "alphas": [1.5], "sizes": [16, 32], "seeds": 2, "test_size": 1024}
    study = Regression(
        models=["shallow", "kernel_ridge"], targets=["bumps", "holder"], shallow={"powers": [1, 2]}, **keys
    )
    cells = study.cells(Places(tmp_path, tmp_path))
    bounds = dict(floors.floor_tables(cells))["floors.csv"]
    floor = bounds.set_index(["n", "seed"])["lower_bound"]
    rows = pd.DataFrame(
        cell.parameters | {"risk": (1 + cell.parameters["k"]) * floor[cell.size, cell.seed], "path": cell.path}
        for cell in cells
    )
    rows = rows.reindex(columns=study.columns).assign(status="fitted", risk_se=0.0)
    rows.loc[0, ["status", "risk"]] = "skipped", np.nan
    made = {name.removesuffix(".csv"): table for name, table in tables.cell_tables(rows, describe(cells), bounds)}
    made |= tables.rate_tables(**made, theories=study.theories(cells), analysis=study.analysis)

    curves = made["curves.csv"].set_index(["problem", "variant"]).sort_index()
    ratios = curves["risk"] / curves["lower_bound"]
    assert list(ratios["bumps1.5_d1"]) == pytest.approx([2] * 6 + [3] * 2)
    assert ratios["holder1.5_d1"].isna().all()
    rates = made["rates.csv"].set_index(["target", "model", "k"])
    assert rates["risk_over_kernel_ridge"]["holder", "shallow", 2] == pytest.approx(1.5)
    assert rates["lower_bound_slope"]["bumps", "shallow", 2] == pytest.approx(
        math.log2(floor[32].sum() / floor[16].sum())
    )
    sentence = study.headline({"rates": made["rates.csv"], "cells": made["cells"]})[-1]
    assert sentence.endswith("2.0 for kernel_ridge, 2.0 for shallow and 3.0 for shallow_k2.")


def test_the_findings_distances_are_those_of_their_files():
    page = (ROOT / "docs/findings-regression.md").read_text().replace("−", "-")
    rates = pd.concat(pd.read_csv(ROOT / f"docs/findings/regression_{run}/rates.csv") for run in ("default", "wider"))
    for (dim, alpha), own in rates.query("target == 'bumps' and k == 1 and layers != 2").groupby(["dim", "alpha"]):
        own = own.set_index("model").loc[["shallow", "norm_constrained", "cnn", "kernel_ridge"]]
        numbers = [*own.loc["shallow", ["theory", "lower_bound_slope"]], *own["risk_over_lower_bound"]]
        assert f"| {dim} | {alpha} | {' | '.join(f'{number:.2f}' for number in numbers)} |" in page
