"""A known function on the unit ball, observed with Gaussian noise (ReLU^k paper, §4)."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.seeding import generator
from relurates.functions.points import ball_points
from relurates.functions.spline_bumps import SplineBumps
from relurates.functions.targets import Function, Weierstrass, variation_target
from relurates.problems.problem import Facts, Population, Predictor, Problem, Sample, Workload

# Each cell keeps its errors at this many test points, which all seeds share, for the split into bias and variance.
KEPT_ERRORS = 1024


class Target(Problem):
    """One function of a class, or for `bumps` one for each seed.

    An `alpha` of None is the variation space of ReLU^`power`.
    """

    kind: str = "target"
    independent_cells = True
    testing_keys = {"noise", "target_seed", "test_size"}

    target: str
    dim: int
    alpha: float | None
    power: int
    target_seed: int
    noise: float
    test_size: int

    @property
    def name(self) -> str:
        """Only the variation space depends on the power k."""
        power = f"_k{self.power}" if self.alpha is None and self.power > 1 else ""
        return f"{self.target}{self.alpha or ''}_d{self.dim}{power}"

    @property
    def prior(self) -> SplineBumps:
        """From which a `bumps` target is drawn."""
        assert self.alpha
        return SplineBumps(self.dim, self.alpha)

    def function_seed(self, seed: int) -> int | None:
        """The seed of the function that this seed learns, or None if all seeds learn the same."""
        return seed if self.target == "bumps" else None

    def function(self, seed: int | None = None) -> Function:
        if self.target == "bumps":
            return self.prior.draw(generator("regression bumps", self.dim, self.target_seed, seed or 0))
        rng = generator("regression target", self.dim, self.target_seed)
        if self.target == "zero":
            return lambda x: np.zeros(len(x))
        if self.alpha:
            return Weierstrass.draw(self.dim, self.alpha, rng)
        # Decaying coefficients give kinks at every scale; equal ones of random sign would nearly cancel.
        return variation_target(self.dim, self.power, rng, width=1024, decay=1)

    def inspect(self) -> Facts:
        return {"dim": self.dim}

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        dim = self.dim
        return Workload(
            size=size, dim=dim, live_inputs=dim, test_points=self.test_size, classes=0, smoothness=self.alpha
        )

    def population(self, folder: Path, seed: int, gamma: float) -> Population:
        return NoisyTarget(self, seed)


def common_test_points(problem: Target) -> np.ndarray:
    """The points on which all of a target's cells are tested."""
    return ball_points(problem.test_size, problem.dim, generator("regression test", problem.dim))


@lru_cache(maxsize=2)
def common_test_set(problem: Target, function_seed: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Those points, and the function's values there."""
    points = common_test_points(problem)
    return points, problem.function(function_seed)(points)


class NoisyTarget(Population):
    def __init__(self, problem: Target, seed: int) -> None:
        self.problem = problem
        self.seed = seed
        self.function_seed = problem.function_seed(seed)
        self.function = problem.function(self.function_seed)

    def sample(self, size: int) -> Sample:
        axes = (self.problem.dim, size, self.seed)
        rng = generator("regression sample", *axes)
        x = ball_points(size, self.problem.dim, rng)
        y = self.function(x) + self.problem.noise * rng.standard_normal(size)
        return Sample(x, y, self.seed, axes, smoothness=self.problem.alpha, classes=0)

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        """The `risk` is the excess risk: the mean squared distance from the function itself."""
        fresh, truth = common_test_set(self.problem, self.function_seed)
        errors = predict(fresh.copy()) - truth
        risk = float(np.mean(errors**2))
        train_loss = float(np.mean((predict(sample.x) - sample.y) ** 2))
        columns: dict[str, Any] = {
            "train_loss": train_loss,
            "risk": risk,
            "risk_se": float(np.std(errors**2) / np.sqrt(len(errors))),
            "generalisation_gap": risk + self.problem.noise**2 - train_loss,
        }
        if self.function_seed is None:  # a bias is that of many samples of one function
            columns["errors"] = [float(f"{error:.4g}") for error in errors[:KEPT_ERRORS]]
        return columns
