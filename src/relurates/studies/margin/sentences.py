"""The margin study's results in words."""

from collections.abc import Iterator

import pandas as pd

from relurates.curves.resolution import RESOLVING_ERRORS
from relurates.curves.verdicts import counted_verdicts
from relurates.curves.wording import digits, two_places, with_interval
from relurates.studies.learning.panels import curve_name
from relurates.studies.margin.rates import has_rivals


def headlines(rates: pd.DataFrame, comparisons: pd.DataFrame, yardsticks: pd.DataFrame) -> list[str]:
    """A sentence or two for each problem and variant that a theorem applies to, or whose Bayes risk is known."""
    sentences = []
    is_compared = has_rivals(rates)
    judged = rates[(rates["verdict"] != "not_applicable") | (rates["bayes_risk"] > 0)]
    for (problem, variant), own in judged.groupby(["problem", "variant"], sort=False):
        name = f"{problem} ({variant})" if is_compared[own.index].any() else problem
        beside = comparisons[(comparisons["problem"] == problem) & (comparisons["variant"] == variant)]
        beside = beside[beside["other"].isin(yardsticks["variant"])]
        parts = [slopes_in_words(own), *over_bound(own), *unbeaten(beside), *thinness(own)]
        sentences.append(f"{name}: {' '.join(parts)}")
    return sentences


def slopes_in_words(rates: pd.DataFrame) -> str:
    fitted = rates.dropna(subset="slope")
    if fitted.empty:
        return "too few risks were measured to fit a slope."
    low, high = (two_places(slope) for slope in (fitted["slope"].min(), fitted["slope"].max()))
    slopes = f"the slope is {low}" if len(fitted) == 1 else f"the slopes run from {low} to {high}"
    if (rates["bayes_risk"] > 0).any():
        slopes = f"for the risk above the Bayes risk, {slopes}"
    widest = (fitted["slope_high"] - fitted["slope"]).max()
    within = "" if pd.isna(widest) else f" (within ±{widest:.2f})"
    return f"{slopes}{within}, {counted_verdicts(rates)}."


def over_bound(rates: pd.DataFrame) -> Iterator[str]:
    if rates["most_over_lower_bound"].notna().any():
        least = rates["least_over_lower_bound"].min()
        most = rates["most_over_lower_bound"].max()
        yield f"Its mean risk is {digits(least)} to {digits(most)} times the lower bound."


def unbeaten(comparisons: pd.DataFrame) -> Iterator[str]:
    """Name the yardsticks that a variant does not clearly beat at its largest n, for most γ."""
    last = comparisons[comparisons["n"] == comparisons.groupby("gamma")["n"].transform("max")]
    for other, own in last[last["seeds"] > 1].groupby("other", sort=False):
        if (own["winner"] == other).mean() > 0.5:
            yield f"At the largest n the {other} baseline is better."
        elif (own["winner"] == own["variant"]).mean() < 0.5:
            yield f"At the largest n it does not clearly beat the {other} baseline."


def thinness(rates: pd.DataFrame) -> Iterator[str]:
    """A stray unresolved risk is left to the tables."""
    unresolved, points = rates[["unresolved", "points"]].sum()
    if unresolved > points / 10:
        yield f"{unresolved} of its {points} risks rest on fewer than {RESOLVING_ERRORS} test errors."


def findings(rates: pd.DataFrame) -> list[str]:
    sentences = []
    if proxied := list(rates.loc[rates["distance"] == "proxy", "problem"].unique()):
        sentences.append(
            f"The boundary of {', '.join(proxied)} is unknown, so the margin exponent shown is that of Φ0's proxy "
            "distance."
        )
    is_trivial = rates["one_class_fits"] > rates["points"] / 2
    if names := [curve_name(problem, gamma) for problem, gamma in rates[is_trivial][["problem", "gamma"]].to_numpy()]:
        sentences.append(f"Most fits of {', '.join(names)} predict one class, so there is no rate to judge.")
    for rate in rates[rates["verdict"].isin(["bends", "plateau"])].itertuples():
        learner = "" if rate.variant == "default" else f" ({rate.variant})"
        sentences.append(
            f"{curve_name(rate.problem, rate.gamma)}{learner} has no single rate. Its slope is {rate.slope:.2f} "
            f"overall, and {rate.tail_slope:.2f} from n = {rate.tail_from:,.0f} on."
        )
    if unjudged := list(rates.loc[(rates["verdict"] == "not_applicable") & ~is_trivial, "problem"].unique()):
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


def mean_slopes(rates: pd.DataFrame) -> pd.DataFrame:
    names = [curve_name(problem, gamma) for problem, gamma in rates[["problem", "gamma"]].to_numpy()]
    columns = {"slope [95%]": with_interval(rates, "mean_slope"), "verdict": rates["mean_verdict"]}
    return pd.DataFrame({"problem": names, "variant": rates["variant"], **columns})


def distances_from_bound(curves: pd.DataFrame) -> pd.DataFrame:
    """Each learner's mean risk over the lower bound, with a column for each n."""
    curves = curves[curves["lower_bound"] > 0]
    ratios = curves.assign(
        problem=[curve_name(problem, gamma) for problem, gamma in curves[["problem", "gamma"]].to_numpy()],
        ratio=curves["risk"] / curves["lower_bound"],
    )
    table = ratios.pivot_table("ratio", ["problem", "variant"], "n", sort=False).sort_index(axis="columns")
    return table.map(two_places).rename(columns="n = {:,}".format).rename_axis(columns=None).reset_index()


def rate_remarks(rates: pd.DataFrame) -> dict[str, pd.Series]:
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
