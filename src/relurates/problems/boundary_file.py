"""The functions of a user's boundary file, and checks of what they give."""

from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.errors import InputError
from relurates.problems.user_code import call, check_used, run_file, with_arguments

# A file makes its own margin if one of these takes `gamma`.
DRAWING = ("signed_distance", "sample", "flip_probability")
# What a file may declare, each as a number or a function, with the range that it must lie in.
DECLARATIONS = {
    "bayes_risk": (0, 0.5),
    "true_exponent": (0, np.inf),
    "theoretical_slope": (-np.inf, 0),
    "risk_lower_bound": (0, 1),
}


def uniform_cube(count: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    return rng.random((count, dim))


class BoundaryFile:
    """A user's file at one γ, with their `params`. This runs the file."""

    def __init__(self, path: Path, params: Mapping[str, Any], dim: int, gamma: float | None) -> None:
        self.path = path
        self.dim = dim
        self.names = {"sample": uniform_cube} | run_file(path)
        if not callable(self.names.get("signed_distance")):
            raise InputError(f"{path} should define signed_distance(x), from points (n, d) to distances (n,)")
        self.functions = {}
        for name in (*DRAWING, *DECLARATIONS):
            if callable(function := self.names.get(name)):
                known = {"gamma": gamma} if name in DRAWING else {"gamma": gamma, "dim": dim}
                self.functions[name] = with_arguments(path, function, known, params)
        check_used(path, params, self.functions.values())

    def draw(self, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Points (count, dim), and their signed distances."""
        points = self.array("sample", (count, self.dim), count, self.dim, rng).astype(np.float32)
        # The labels must be those of the rounded points that the network will see.
        offset = self.array("signed_distance", (count,), points.astype(float))
        if not ((offset > 0).any() and (offset < 0).any()):
            raise InputError(
                f"{self.path}: signed_distance should be positive for one class and negative for the other"
            )
        return points, offset

    def certainty(self, points: np.ndarray) -> np.ndarray | None:
        """Of each point's label, if the file has noise."""
        if "flip_probability" not in self.functions:
            return None
        chance = self.array("flip_probability", (len(points),), points.astype(float))
        if chance.min() < 0 or chance.max() > 0.5 or chance.min() == 0.5:
            raise InputError(f"{self.path}: flip_probability should be from 0 to ½, and somewhere below ½")
        return 1 - 2 * chance

    def declared(self, name: str, *arguments: Any) -> float:
        """NaN if the file does not say."""
        value = call(self.path, self.functions[name], *arguments) if name in self.functions else self.names.get(name)
        if value is None:
            return np.nan
        low, high = DECLARATIONS[name]
        if not (isinstance(value, Real) and np.isfinite(float(value)) and low <= float(value) <= high):
            raise InputError(f"{self.path}: {name} should be a number from {low} to {high}, not {value!r}")
        return float(value)

    def array(self, function: str, shape: tuple[int, ...], *arguments: Any) -> np.ndarray:
        array = np.asarray(call(self.path, self.functions[function], *arguments))
        where = f"{self.path}: {function}"
        if array.shape != shape or array.dtype.kind not in "fiu":
            raise InputError(
                f"{where} should return numbers of shape {shape}, not {array.dtype} of shape {array.shape}"
            )
        if not np.isfinite(array).all():
            row = np.argwhere(~np.isfinite(array))[0, 0]
            raise InputError(f"{where} returned a value that is not finite, in row {row}")
        return array
