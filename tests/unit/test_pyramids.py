"""The tight problem: its lower bound by brute force, and the theorem's hypotheses on its points."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from relurates.problems.kinds import pyramids
from relurates.problems.kinds.pyramids import Pyramids, embedding

ROWS = np.array([1, 2, 3, 4, 6, 8, 11, 16, 23, 32, 45, 64])


def problem(**keys):
    return Pyramids(gammas=[1], sizes=[1], **{"risk_points": 6000, "test_size": 2000} | keys)


def squares_under(base):
    """The index, side and centre of the square over which each point (n, 2) lies."""
    strip = (12 * base[:, 1]).astype(int)
    side = 1 / (12 * ROWS[strip])
    column, row = (base // side[:, None]).astype(int).T
    index = np.append(0, np.cumsum(12 * ROWS**2))[strip] + (row - strip * ROWS[strip]) * 12 * ROWS[strip] + column
    return index, side, (np.column_stack([column, row]) + 0.5) * side[:, None]


def horizon(base, downward):
    index, side, centre = squares_under(base)
    return 0.5 + np.where(downward[index], -1, 1) * (side - 2 * np.abs(base - centre).max(axis=1))


@pytest.mark.parametrize("size", [1, 2, 4])
def test_the_lower_bound_is_the_best_risk_over_all_samples_and_signs(monkeypatch, size):
    """On two strips of one and four squares, the best rule votes over the signs that fit the sample."""
    monkeypatch.setattr(pyramids, "ROWS", np.array([1, 2]))
    monkeypatch.setattr(pyramids, "SQUARES", np.array([1, 4]))
    mass = np.array([1 - 2**-1.5, *[2**-1.5 / 4] * 4])
    every_sign = np.array(list(itertools.product([0, 1], repeat=5)))
    risk = 0
    for seen, signs in itertools.product(map(list, itertools.product(range(5), repeat=size)), every_sign):
        possible = every_sign[(every_sign[:, seen] == signs[seen]).all(axis=1)]
        risk += mass[seen].prod() / 32 * mass @ ((possible.mean(axis=0) > 0.5) != signs)
    assert problem().lower_bound(size, 1.5) == pytest.approx(risk)


@pytest.mark.parametrize("gamma", [1.0, 3.0])
def test_a_learner_that_remembers_the_squares_meets_the_lower_bound(gamma):
    risks = []
    counted = []
    for seed in range(40):
        population = problem().population(None, seed, gamma)
        sample = population.sample(400)
        ones = squares_under(sample.x[sample.y, :2].astype(float))[0]
        measured = population.measure(
            lambda x, ones=ones: np.isin(squares_under(x.astype(float)[:, :2])[0], ones), sample
        )
        risks.append(measured["risk"])
        counted.append(measured["test_errors"] / measured["test_size"])
    bound = problem().lower_bound(400, gamma)
    for estimates in (risks, counted):
        assert abs(np.mean(estimates) - bound) < 3.5 * stats.sem(estimates) < 0.15 * bound


@given(st.floats(0.5, 6))
def test_the_lower_bound_falls_at_the_theorems_rate(gamma):
    """From the size that sees the second strip to that which sees the tenth."""
    sizes = np.geomspace(12 * 2 ** (2 + gamma), 12 * 32 ** (2 + gamma), 20)
    slope = np.polyfit(np.log(sizes), np.log([problem().lower_bound(size, gamma) for size in sizes]), 1)[0]
    assert slope == pytest.approx(-gamma / (2 + gamma), abs=0.02)


@pytest.mark.parametrize("dim", [3, 4, 30])
def test_the_pyramids_meet_the_hypotheses(dim):
    population = problem(dim=dim).population(None, 0, 1.5)
    sample = population.sample(20_000)
    assert sample.x.min() >= 0 and sample.x.max() <= 1

    turn = embedding(dim)
    assert turn @ turn.T == pytest.approx(turn[-1, -1] ** 2 * np.eye(dim))
    upright = (sample.x.astype(float) - 0.5) @ np.linalg.inv(turn) + 0.5
    above = upright[:, -1] - horizon(upright[:, :2], population.downward(20_000))
    assert np.array_equal(sample.y, above > 0)

    # A slope of 2 puts the boundary at least 1/√5 of the height away.
    distance = np.sort(np.abs(above)) / np.sqrt(5)
    mass = np.arange(1, 20_001) / 20_000
    assert 0.1 < (mass / (43 * distance) ** 1.5)[20:].max() < 1
    # The horizontal tube is the heaviest.
    for reach in (1e-4, 1e-3):
        assert np.mean(np.abs(upright[:, -1] - 0.5) < reach) < 12 * 96 * reach


def test_the_horizon_is_continuous_with_the_slope_two():
    rng = np.random.default_rng(0)
    downward = problem().population(None, 0, 1.0).downward(1)
    first = rng.uniform(0.01, 0.99, (50_000, 2))
    second = first + 1e-3 * rng.normal(size=first.shape)
    slopes = np.abs(horizon(first, downward) - horizon(second, downward)) / np.linalg.norm(first - second, axis=1)
    assert slopes.max() == pytest.approx(2, abs=1e-3)
