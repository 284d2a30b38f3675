"""Fit and test one regression cell. All that decides its numbers starts here."""

import time
from typing import Any

import numpy as np

from relurates.estimators.kernel_ridge import tuned_kernel_ridge
from relurates.estimators.regressors import ConvolutionalRegressor, NormConstrainedRegressor, ShallowRegressor
from relurates.seeding import generator
from relurates.targets import Function, Weierstrass, ball_points, variation_target

ESTIMATORS = {"shallow": ShallowRegressor, "norm_constrained": NormConstrainedRegressor, "cnn": ConvolutionalRegressor}
RECORDED = (
    "width",
    "neurons",
    "depth",
    "norm",
    "norm_bound",
    "certified",
    "duality_gap",
    "rademacher_bound",
    "start_loss",
)
# Each cell keeps its errors at this many test points, which all seeds share, for the split into bias and variance.
KEPT_ERRORS = 1024


def make_target(target: str, dim: int, alpha: float | None, power: int, seed: int) -> Function:
    rng = generator("regression target", dim, seed)
    if target == "zero":
        return lambda x: np.zeros(len(x))
    # Decaying coefficients give kinks at every scale; equal ones of random sign would nearly cancel.
    return Weierstrass.draw(dim, alpha, rng) if alpha else variation_target(dim, power, rng, width=1024, decay=1)


def run(cell: dict[str, Any], settings: dict[str, Any]) -> dict[str, Any]:
    """Every model gets the same sample for the same (d, n, seed)."""
    dim, size, noise = cell["dim"], cell["n"], settings["noise"]
    target = make_target(cell["target"], dim, cell["alpha"], cell["k"], settings["target_seed"])
    rng = generator("regression sample", dim, size, cell["seed"])
    x = ball_points(size, dim, rng)
    y = target(x) + noise * rng.standard_normal(size)

    started = time.perf_counter()
    if cell["model"] == "kernel_ridge":
        model = tuned_kernel_ridge(x, y)
    else:
        options = settings["estimator"] | {"smoothness": cell["alpha"], "random_state": cell["seed"]}
        model = ESTIMATORS[cell["model"]](standardise=False, **options).fit(x, y)
    seconds = time.perf_counter() - started

    fresh = ball_points(settings["test_size"], dim, generator("regression test", dim))
    errors = model.predict(fresh) - target(fresh)
    risk, train_loss = float(np.mean(errors**2)), float(np.mean((model.predict(x) - y) ** 2))
    return {
        "status": "fitted",
        "seconds": seconds,
        "train_loss": train_loss,
        "risk": risk,
        "risk_se": float(np.std(errors**2) / np.sqrt(len(errors))),
        "generalisation_gap": risk + noise**2 - train_loss,
        **{name: getattr(model, f"{name}_") for name in RECORDED if hasattr(model, f"{name}_")},
        "errors": [float(f"{error:.4g}") for error in errors[:KEPT_ERRORS]],
    }
