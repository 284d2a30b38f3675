"""Table 1.1 of the ReLU^k paper, with measured slopes beside the theory's."""

import pandas as pd
from tabulate import tabulate

# For each model: its name in Markdown and in LaTeX, and its claims against size (Hölder, variation) and norm.
MODELS = {
    "shallow": (
        "F(N, M)",
        r"$\mathcal{F}_\sigma(N,M)$",
        "holder_error_vs_width variation_error_vs_width",
        "error_vs_norm",
    ),
    "norm_constrained": ("NN(W, L, M)", r"$\mathcal{NN}(W,L,M)$", "deep_error_vs_width", "deep_error_vs_norm"),
    "cnn": ("CNN(s, L)", r"$\mathcal{CNN}(s,L)$", "cnn_error_vs_depth", ""),
}
GROUPS = ["error against N, W or L", "error against M", "risk against n"]


def entry(rates: pd.DataFrame, latex: bool) -> list[str]:
    """Theory and measurement for the first of these curves; a dash where there is none."""
    if rates.empty or pd.isna(rates["slope"].iloc[0]):
        return ["--" if latex else "–"] * 2
    rate = rates.iloc[0]
    interval = "" if pd.isna(rate["slope_low"]) else f" [{rate['slope_low']:.2f}, {rate['slope_high']:.2f}]"
    texts = [f"{rate['theory']:.2f}", f"{rate['slope']:.2f}{interval}"]
    return ["$" + text.replace(" [", r"\ [") + "$" if latex else text.replace("-", "−") for text in texts]


def rows(approximation: pd.DataFrame, regression: pd.DataFrame, latex: bool) -> list[list[str]]:
    """A row for each model, d and target class of the regression study, with k = 1 and at the least depth."""
    approximation = approximation.query("k == 1 and method == 'construction'").fillna({"alpha": 0})
    regression = regression.query("k == 1 and target != 'zero'").fillna({"alpha": 0}).sort_values("layers")
    table = []
    for model, (plain, typeset, by_size, by_norm) in MODELS.items():
        for (dim, _, alpha), learnt in regression[regression["model"] == model].groupby(["dim", "target", "alpha"]):
            same = approximation[(approximation["dim"] == dim) & (approximation["alpha"] == alpha)]
            if latex:
                target = rf"$\mathcal{{H}}^{{{alpha:g}}}$" if alpha else r"$\mathcal{F}_\sigma(1)$"
            else:
                target = f"Hölder {alpha:g}" if alpha else "variation"
            curves = [same[same["claim"].isin(claims.split())] for claims in (by_size, by_norm)] + [learnt]
            table.append([typeset if latex else plain, str(dim), target, *(t for c in curves for t in entry(c, latex))])
    return table


def caption(regression: pd.DataFrame) -> str:
    missing = regression["missing"].sum()
    return "Slopes on log-log axes: the bound's, and the measured one with its 95 percent interval." + (
        f" Incomplete: {missing} cells are not trained yet." if missing else ""
    )


def markdown(approximation: pd.DataFrame, regression: pd.DataFrame) -> str:
    headers = ["model", "d", "target", *(text for group in GROUPS for text in (f"{group}: theory", "measured"))]
    table = tabulate(rows(approximation, regression, latex=False), headers, "github", disable_numparse=True)
    return f"{caption(regression)}\n\n{table}\n"


def latex(approximation: pd.DataFrame, regression: pd.DataFrame) -> str:
    groups = " & ".join(rf"\multicolumn{{2}}{{c}}{{{group}}}" for group in GROUPS)
    lines = [
        r"\begin{table}\centering\scriptsize",
        r"\begin{tabular}{lrl*{3}{rl}}\hline",
        rf" & & & {groups} \\",
        r"model & $d$ & target" + " & theory & measured" * 3 + r" \\ \hline",
        *(" & ".join(row) + r" \\" for row in rows(approximation, regression, latex=True)),
        r"\hline\end{tabular}",
        rf"\caption{{{caption(regression)}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
