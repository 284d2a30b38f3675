"""The margin rates as a table for a paper. It needs no LaTeX package."""

import pandas as pd
from tabulate import tabulate

from relurates.curves.resolution import RESOLVING_ERRORS
from relurates.curves.wording import INCOMPLETE, as_formula, two_places, with_interval
from relurates.problems.classification import gamma_label

CAPTION = (
    r"Slopes of the risk against $n$ on log-log axes, with 95\% intervals: for the geometric mean over seeds, "
    r"for that over the larger half of the sizes, and for "
    r"the mean. The bound is $-\gamma^*/(2+\gamma^*)$ for the true margin exponent $\gamma^*$. With label noise, "
    r"the slopes are those of the excess risk."
)
UNRESOLVED = rf" $^\dagger$Some risks rest on fewer than {RESOLVING_ERRORS} effective test errors."


def latex_table(rates: pd.DataFrame) -> str:
    is_thin = rates["unresolved"] > 0
    columns = {
        "problem": rates["problem"].map(as_text),
        "variant": rates["variant"].map(as_text),
        "$d$": rates["dim"],
        r"$\gamma$": rates["gamma"].map(gamma_label),
        "bound": rates["theory"].map(two_places).map(as_formula),
        "slope": with_interval(rates, "slope").map(as_formula) + is_thin.map({True: r"$^\dagger$", False: ""}),
        "at large $n$": with_interval(rates, "tail_slope").map(as_formula),
        "slope of the mean": with_interval(rates, "mean_slope").map(as_formula),
    }
    if rates["variant"].nunique() == 1:
        del columns["variant"]
    table = tabulate(columns, "keys", "latex_raw", disable_numparse=True)
    caption = CAPTION
    if is_thin.any():
        caption += UNRESOLVED
    if rates["missing"].any():
        caption += INCOMPLETE
    return "\n".join([r"\begin{table}\centering\small", table, rf"\caption{{{caption}}}", r"\end{table}", ""])


def as_text(name: str) -> str:
    """Of the signs that a name in the config may hold, only the underscore means something to LaTeX."""
    return str(name).replace("_", r"\_")
