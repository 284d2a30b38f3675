"""The curves that the construction study measures, with the slopes that Theorem 2 gives them."""

from typing import Any

from relurates.theory.slopes import margin_approximation_slope

METHODS = ("ramp", "step")


def curve_of(method: str, gamma: float) -> dict[str, Any]:
    return {"claim": "error_vs_width", "method": method, "gamma": gamma, "theory": margin_approximation_slope(gamma)}
