"""The margin study's results in words, for the report."""

import pandas as pd

from relurates.curves.wording import curve_name, with_interval


def findings(rates: pd.DataFrame) -> list[str]:
    sentences = []
    if proxied := list(rates.loc[rates["distance"] == "proxy", "problem"].unique()):
        sentences.append(
            f"The boundary of {', '.join(proxied)} is unknown, so the margin exponent shown is that of Φ0's proxy "
            "distance."
        )
    if unjudged := list(rates.loc[rates["verdict"] == "not_applicable", "problem"].unique()):
        sentences.append(
            "Theorem 3 needs two classes that a boundary separates. Nothing shows that for the unfiltered or noisy "
            f"curves of {', '.join(unjudged)}, so they get no verdict."
        )
    lawless = rates[(rates["distance"] != "none") & rates["margin_exponent"].isna()].drop_duplicates(
        ["problem", "gamma"]
    )
    if names := [curve_name(problem, gamma) for problem, gamma in lawless[["problem", "gamma"]].to_numpy()]:
        sentences.append(
            f"No power law fits the mass near the boundary of {', '.join(names)}, so no exponent is given."
        )
    return sentences


def measured_exponents(rates: pd.DataFrame) -> dict[str, pd.Series]:
    """Columns to show beside the slopes, as far as anything was measured."""
    remarks = {}
    if rates["margin_exponent"].notna().any():
        is_proxy = (rates["distance"] == "proxy") & rates["margin_exponent"].notna()
        remarks["measured exponent"] = with_interval(rates, "margin_exponent") + is_proxy.map(
            {True: " (proxy)", False: ""}
        )
    if rates["proxy_error"].notna().any():
        remarks["Φ0's error"] = rates["proxy_error"].map("{:.1%}".format, na_action="ignore").fillna("")
    return remarks
