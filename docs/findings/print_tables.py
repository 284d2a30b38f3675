"""Print the margin tables of findings.md from this folder's files: python docs/findings/print_tables.py"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent
GAMMAS = [2.278, 3.367, 5.0]
USUAL_GAMMA = 3.367
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")

Rows = Iterator[list[str]]


def rates_of(run: str) -> pd.DataFrame:
    return pd.read_csv(HERE / run / "rates.csv").set_index(["problem", "variant", "gamma"]).sort_index()


def curves_of(run: str) -> pd.DataFrame:
    curves = pd.read_csv(HERE / run / "curves.csv").dropna(subset="risk")
    return curves.set_index(["problem", "variant", "gamma", "n"]).sort_index()


def number(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def slope(rate: pd.Series, column: str = "slope") -> str:
    value, low, high = (number(rate[column + ending]) for ending in ("", "_low", "_high"))
    return "one size" if np.isnan(rate[column]) else f"{value} [{low}, {high}]"


def risk(value: float) -> str:
    mantissa, exponent = f"{value:.1e}".split("e")
    return f"{value:.2g}" if value >= 0.01 else f"{mantissa}·10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def over_bound(curve: pd.DataFrame) -> str:
    ratios = curve["risk"] / curve["lower_bound"]
    return f"{ratios.min():.1f} to {ratios.max():.1f}"


def tight() -> Rows:
    rates, curves = rates_of("tight").loc["pyramids3"], curves_of("tight").loc["pyramids3"]
    yield ["γ", "n up to", "theorem", "lower bound", "`thorough`", "× bound: `thorough`", "`paper`", "`nearest`"]
    for gamma in (1, 2, 4):
        rate = rates.loc["thorough", gamma]
        bound = curves.loc["thorough", gamma]["lower_bound"]
        slopes = [number(rate["theory"]), number(np.polyfit(np.log(bound.index), np.log(bound), 1)[0]), slope(rate)]
        ratios = [over_bound(curves.loc[variant, gamma]) for variant in ("thorough", "paper", "nearest")]
        yield [str(gamma), f"{bound.index.max():,}", *slopes, *ratios]


def rotated() -> Rows:
    rates, curves = rates_of("tight"), curves_of("tight")
    yield ["d", "slope", "verdict", "× bound: `thorough`", "`nearest`"]
    for dim in (4, 10, 50):
        rate = rates.loc[f"pyramids{dim}", "thorough", 2]
        ratios = [over_bound(curves.loc[f"pyramids{dim}", variant, 2]) for variant in ("thorough", "nearest")]
        yield [str(dim), slope(rate), f"`{rate['verdict']}`", *ratios]


def balls() -> Rows:
    rates, curves = rates_of("widths"), curves_of("widths")
    yield ["d", *(f"γ = {gamma:g}" for gamma in GAMMAS), "risk at γ = 5", "with the paper's width"]
    for dim in (3, 10, 50, 200):
        slopes = [slope(rates.loc[f"ball{dim}", "default", gamma], "tail_slope") for gamma in GAMMAS]
        risks = [own["risk"][f"ball{dim}", "default", 5, 8192] for own in (curves, curves_of("margin"))]
        yield [str(dim), *slopes, *map(risk, risks)]


def waves() -> Rows:
    rates, curves = rates_of("waves"), curves_of("waves")
    yield ["d", "learner", *(f"γ = {gamma:g}" for gamma in GAMMAS), "risk"]
    for dim in (3, 50):
        for variant in ("paper", "centred", "thorough"):
            slopes = [slope(rates.loc[f"wave{dim}", variant, gamma], "tail_slope") for gamma in GAMMAS]
            yield [str(dim), f"`{variant}`", *slopes, risk(curves["risk"][f"wave{dim}", variant, USUAL_GAMMA, 28_038])]


def causes() -> Rows:
    variants = ["paper", "patient", "wide", "fast", "linear", "boosting"]
    risks = curves_of("causes")["risk"]["sphere50"]
    yield ["n", *(f"`{variant}`" for variant in variants)]
    for size in (1967, 28_038):
        yield [f"{size:,}", *(risk(risks[variant, USUAL_GAMMA, size]) for variant in variants)]


def papers_problems() -> Rows:
    rates = rates_of("margin").xs("default", level="variant")
    problems = {"sphere3": "sphere, d = 3", "sphere50": "sphere, d = 50"}
    problems |= {"mnist": "MNIST 0 and 1", "mnist49": "MNIST 4 and 9"}
    yield ["γ", "spheres' bound", *problems.values()]
    for gamma, sphere in rates.loc["sphere3"].iterrows():
        own = [rates.loc[name, gamma] if (name, gamma) in rates.index else None for name in problems]
        yield [f"{gamma:g}", number(sphere["theory"]), *("" if rate is None else with_tail(rate) for rate in own)]


def with_tail(rate: pd.Series) -> str:
    return slope(rate) + (f", bends to {number(rate['tail_slope'])}" if rate["verdict"] == "bends" else "")


def tables() -> Iterator[str]:
    for headings, *rows in (tight(), rotated(), balls(), waves(), papers_problems(), causes()):
        yield "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


if __name__ == "__main__":
    print("\n\n".join(tables()))
