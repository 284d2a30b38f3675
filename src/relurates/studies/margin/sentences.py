"""The margin study's results in words, for the report."""

import pandas as pd

from relurates.curves.wording import with_interval


def findings(rates: pd.DataFrame, backtest: pd.DataFrame) -> list[str]:
    sentences = []
    if proxied := list(rates.loc[rates["distance"] == "proxy", "problem"].unique()):
        sentences.append(
            f"The boundary of {', '.join(proxied)} is unknown, so the margin exponent shown is that of Φ0's proxy "
            "distance. At γ > 0 the risk is that of the filtered data, which leaves out Φ0's own mistakes."
        )
    covered = backtest["covered"].dropna()
    if covered.size:
        sentences.append(
            f"With each curve's largest size hidden, the interval for the samples needed held that size in "
            f"{int(covered.sum())} of {len(covered)} curves."
        )
    return sentences


def measured_exponents(rates: pd.DataFrame) -> pd.Series:
    return with_interval(rates, "margin_exponent") + rates["distance"].map({"proxy": " (proxy)", "exact": ""})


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
