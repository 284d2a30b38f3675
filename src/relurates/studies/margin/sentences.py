"""The margin study's results in words, for the report."""

import pandas as pd

from relurates.curves.wording import with_interval


def findings(rates: pd.DataFrame, backtest: pd.DataFrame) -> list[str]:
    sentences = []
    if proxied := list(rates.loc[rates["distance"] == "proxy", "problem"].unique()):
        sentences.append(
            f"The boundary of {', '.join(proxied)} is unknown, so the margin exponent shown is that of Φ0's proxy "
            "distance."
        )
    if unjudged := list(rates.loc[rates["verdict"] == "not_applicable", "problem"].unique()):
        sentences.append(
            f"Theorem 3 needs two classes that a boundary separates. Nothing shows that for {', '.join(unjudged)} "
            "without the margin filter, so no verdict is given there."
        )
    covered = backtest["covered"].dropna()
    if covered.size:
        sentences.append(
            f"With each curve's largest size hidden, the interval for the samples needed held that size in "
            f"{int(covered.sum())} of {len(covered)} curves."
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


def samples_needed(sizes: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "problem": sizes["problem"],
            "variant": sizes["variant"],
            "gamma": [f"{gamma:g}" if gamma else "natural" for gamma in sizes["gamma"]],
            "target risk": sizes["target_risk"].map("{:g}".format),
            "n": sizes["n"].map(rounded_size).replace("no limit", "never"),
            "95% interval": sizes["n_low"].map(rounded_size) + " to " + sizes["n_high"].map(rounded_size),
            "basis": sizes["extrapolated"].map({True: "extrapolated", False: "within the sizes run"}),
        }
    )


def rounded_size(size: float) -> str:
    if pd.isna(size):
        return "unknown"
    if size == float("inf"):
        return "no limit"
    two_digits = float(f"{size:.2g}")
    return f"{two_digits:,.0f}"
