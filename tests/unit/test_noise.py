"""Label noise: the labels that are drawn, against the Bayes risk and the excess risk that are stated."""

import numpy as np
import pytest
from scipy import integrate, stats

from relurates.problems.kinds.ball import Ball
from relurates.problems.kinds.custom import Custom
from relurates.problems.kinds.horizon import Horizon
from relurates.problems.stages import write_stage

KEYS = {"dim": 2, "gammas": [1], "sizes": [1], "train_pool": 60_000, "test_pool": 200_000}
BALL = """
import numpy as np
def signed_distance(x):
    return np.linalg.norm(x, axis=1) - 0.5
def sample(count, dim, rng):
    angle = rng.uniform(0, 2 * np.pi, count)
    return rng.random((count, 1)) * np.column_stack([np.cos(angle), np.sin(angle)])
"""


def mass_within(distance):
    """On a ball at γ = 1, whose density grows up to the distance 0.48."""
    return distance**2 / 0.96 / 0.26


def population_of(kind, folder, **noise):
    if kind == "ball":
        return Ball(**KEYS, **noise).population(folder, 0, 1.0)
    code = BALL
    if kind == "file":
        code += f"""
def flip_probability(x):
    distance = np.abs(signed_distance(x))
    mass = np.where(distance < 0.48, distance**2 / 0.96, distance - 0.24) / 0.26
    return (1 - {1 - 2 * noise["noise"]} * np.minimum(mass, 1) ** (1 / {noise["tsybakov"] or "np.inf"})) / 2
"""
        noise = {}
    (folder / "own.py").write_text(code)
    problem = Custom(path=folder / "own.py", radius=0.48, **KEYS, **noise)
    for stage, name in problem.stage_files.items():
        write_stage(stage, problem, [], folder, 0, folder / name)
    return problem.population(folder, 0, 1.0)


@pytest.mark.parametrize("kind", ["ball", "keys", "file"])
@pytest.mark.parametrize(("noise", "tsybakov"), [(0.1, None), (0, 1.0), (0.05, 3.0)])
def test_the_stated_risks_are_those_of_the_drawn_labels(tmp_path, kind, noise, tsybakov):
    population = population_of(kind, tmp_path, noise=noise, tsybakov=tsybakov)
    sample = population.sample(20_000)

    def certainty(mass):
        return (1 - 2 * noise) * mass ** (1 / (tsybakov or np.inf))

    bayes_risk = (1 - integrate.quad(certainty, 0, 1)[0]) / 2
    assert population.bayes_risk == pytest.approx(bayes_risk, rel=0.01)
    radius = np.linalg.norm(sample.x, axis=1)
    is_flipped = sample.y != (radius > 0.5)
    assert stats.binomtest(is_flipped.sum(), 20_000, bayes_risk).pvalue > 1e-3
    is_near = np.abs(radius - 0.5) < 0.15
    near_risk = (1 - integrate.quad(certainty, 0, mass_within(0.15))[0] / mass_within(0.15)) / 2
    assert stats.binomtest(is_flipped[is_near].sum(), is_near.sum(), near_risk).pvalue > 1e-3

    measured = population.measure(lambda x: np.linalg.norm(x, axis=1) - 0.8, sample)
    excess = integrate.quad(certainty, 0, mass_within(0.3))[0] / 2
    assert measured["excess_risk"] == pytest.approx(excess, abs=4 * measured["risk_se"] + 0.01 * excess)
    assert measured["test_errors"] / measured["test_size"] == pytest.approx(bayes_risk + excess, abs=0.005)
    assert measured["risk"] == population.bayes_risk + measured["excess_risk"]


@pytest.mark.parametrize(
    ("kind", "gamma", "exponent"), [(Ball, 0.0, 1), (Ball, 3.367, 4.367), (Horizon, 0.0, 1), (Horizon, 2.5, 2.5)]
)
def test_a_known_boundary_declares_its_true_exponent(kind, gamma, exponent):
    problem = kind(**KEYS)
    assert problem.known(gamma).true_exponent == exponent
    assert problem.population(None, 0, gamma).measured.exponent == pytest.approx(exponent, rel=0.05)
