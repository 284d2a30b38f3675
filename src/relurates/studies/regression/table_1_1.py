"""Table 1.1 of the ReLU^k paper, with measured slopes beside the theory's."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from tabulate import tabulate

from relurates.curves.wording import INCOMPLETE, as_formula, two_places, with_interval


class Model(NamedTuple):
    """A class of networks, and the approximation study's claims about it."""

    plain: str
    typeset: str
    by_size: list[str]
    by_norm: list[str]


MODELS = {
    "shallow": Model(
        "F(N, M)",
        r"$\mathcal{F}_\sigma(N,M)$",
        by_size=["holder_error_vs_width", "variation_error_vs_width"],
        by_norm=["error_vs_norm"],
    ),
    "norm_constrained": Model(
        "NN(W, L, M)", r"$\mathcal{NN}(W,L,M)$", by_size=["deep_error_vs_width"], by_norm=["deep_error_vs_norm"]
    ),
    "cnn": Model("CNN(s, L)", r"$\mathcal{CNN}(s,L)$", by_size=["cnn_error_vs_depth"], by_norm=[]),
}
GROUPS = ["error against N, W or L", "error against M", "risk against n"]


def write(regression: pd.DataFrame, approximation: pd.DataFrame | None = None) -> Iterator[tuple[str, str]]:
    """From the two studies' rates."""
    if approximation is None:
        approximation = pd.DataFrame(columns=["claim", "method", "dim", "k", "alpha", "missing"])
    yield "table_1_1.md", markdown(approximation, regression)
    yield "table_1_1.tex", latex(approximation, regression)


def entry(rates: pd.DataFrame, latex: bool) -> list[str]:
    """Theory and measurement for the first of these curves; a dash where there is none."""
    if rates.empty or pd.isna(rates["slope"].iloc[0]):
        return ["--" if latex else "–"] * 2
    texts = [two_places(rates["theory"].iloc[0]), with_interval(rates, "slope").iloc[0]]
    return [as_formula(text) if latex else text.replace("-", "−") for text in texts]


def target_name(target: str, alpha: float, latex: bool) -> str:
    if target == "bumps":
        return f"bumps {alpha:g}"
    if latex:
        return rf"$\mathcal{{H}}^{{{alpha:g}}}$" if alpha else r"$\mathcal{F}_\sigma(1)$"
    return f"Hölder {alpha:g}" if alpha else "variation"


def rows(approximation: pd.DataFrame, regression: pd.DataFrame, latex: bool) -> list[list[str]]:
    """A row for each model, d and target class of the regression study, with k = 1 and at the least depth."""
    approximation = approximation.query("k == 1 and method == 'construction'").fillna({"alpha": 0})
    regression = regression.query("k == 1 and target != 'zero'").fillna({"alpha": 0}).sort_values("layers")
    table = []
    for name, model in MODELS.items():
        own = regression[regression["model"] == name]
        for (dim, target, alpha), learnt in own.groupby(["dim", "target", "alpha"]):
            same = approximation[(approximation["dim"] == dim) & (approximation["alpha"] == alpha)]
            same = same[:0] if target == "bumps" else same  # the approximation study has no such target
            row = [model.typeset if latex else model.plain, str(dim), target_name(target, alpha, latex)]
            row += entry(same[same["claim"].isin(model.by_size)], latex)
            row += entry(same[same["claim"].isin(model.by_norm)], latex)
            table.append(row + entry(learnt, latex))
    return table


def caption(approximation: pd.DataFrame, regression: pd.DataFrame) -> str:
    text = "Slopes on log-log axes: the bound's, and the measured one with its 95 percent interval."
    if approximation.empty:
        text += " The errors against N, W, L and M are absent, because the approximation study was not run."
    if regression["missing"].any() or approximation["missing"].any():
        text += INCOMPLETE
    return text


def markdown(approximation: pd.DataFrame, regression: pd.DataFrame) -> str:
    headers = ["model", "d", "target", *(text for group in GROUPS for text in (f"{group}: theory", "measured"))]
    table = tabulate(rows(approximation, regression, latex=False), headers, "github", disable_numparse=True)
    return f"{caption(approximation, regression)}\n\n{table}\n"


def latex(approximation: pd.DataFrame, regression: pd.DataFrame) -> str:
    groups = " & ".join(rf"\multicolumn{{2}}{{c}}{{{group}}}" for group in GROUPS)
    lines = [
        r"\begin{table}\centering\scriptsize",
        r"\begin{tabular}{lrl*{3}{rl}}\hline",
        rf" & & & {groups} \\",
        r"model & $d$ & target" + " & theory & measured" * 3 + r" \\ \hline",
        *(" & ".join(row) + r" \\" for row in rows(approximation, regression, latex=True)),
        r"\hline\end{tabular}",
        rf"\caption{{{caption(approximation, regression)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
