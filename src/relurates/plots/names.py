"""What figures call exponents and targets. Planning a run reads this, so it imports no Matplotlib."""

import math


def gamma_name(gamma: float) -> str:
    return rf"$\gamma = {gamma:g}$" if gamma else "unfiltered"


def target_name(smoothness: float | None) -> str:
    if smoothness is None or math.isnan(smoothness):
        return "variation norm 1"
    return rf"Hölder $\alpha = {smoothness:g}$"


def target_title(dim: int, target: str, smoothness: float | None, power: int = 1) -> str:
    words = {"zero": "$h = 0$, sized for", "bumps": "bumps"}.get(target)
    name = rf"{words} $\alpha = {smoothness:g}$" if words else target_name(smoothness)
    return f"$d = {dim}$, {name}" + (f", $k = {power}$" if target == "variation" and power > 1 else "")
