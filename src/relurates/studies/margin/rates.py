"""A margin curve's slopes, and their verdicts against Theorem 3."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.rate import Rate, fit_rate
from relurates.curves.shape import Shape
from relurates.theory.slopes import log_factor_slope, margin_risk_slope

# Theorem 3 is about a minimiser of the training loss. A network with this training error is not one.
FAILED_FIT = 0.01


def with_theory(margins: pd.DataFrame) -> pd.DataFrame:
    """Add the slope `theory` that each distribution's curves are held against.

    Unless the problem declares one, it is the theorem's for the true exponent, or else for the measured one, or else
    for γ. The theorem covers neither noisy labels nor an unfiltered data set whose classes Φ0 fails to separate.
    """
    gamma = margins["gamma"].where(margins["gamma"] > 0)
    is_uncovered = (margins["bayes_risk"] > 0) | (gamma.isna() & (margins["proxy_error"] >= FAILED_FIT))

    def bound(exponent: pd.Series) -> pd.Series:
        return margin_risk_slope(exponent.astype(float).mask(is_uncovered))

    exponent = margins["true_exponent"].fillna(margins["margin_exponent"]).fillna(gamma)
    return margins.assign(
        theory=margins["theoretical_slope"].fillna(bound(exponent)),
        has_log_factor=margins["theoretical_slope"].isna(),
        theory_nominal=bound(gamma),
        theory_measured=bound(margins["margin_exponent"]),
    )


def fit_curve(cells: pd.DataFrame, is_independent: bool, test_fraction: float) -> dict[str, Any]:
    """One curve's row of rates.csv. Failed fits stay in, but a curve that mostly predicts one class is not judged."""
    curve = above_bayes(cells).dropna(subset="risk")
    counts = {
        "unresolved": curve["unresolved"].eq(True).sum(),
        "failed_fits": curve["failed_fit"].eq(True).sum(),
        "one_class_fits": curve["one_class"].eq(True).sum(),
    }
    is_unfitted = counts["failed_fits"] > len(curve) / 2
    is_trivial = counts["one_class_fits"] > len(curve) / 2 and not is_unfitted
    theory = np.nan if is_trivial else cells["theory"].iloc[0]
    allowance = log_factor_slope(curve["n"]) if cells["has_log_factor"].iloc[0] else 0
    rate = risk_rate(curve, is_independent, test_fraction)
    mean_rate = risk_rate(curve, is_independent, test_fraction, of_mean=True)
    shape = Shape.of(curve, lambda part: risk_rate(part, is_independent, test_fraction))
    withheld = "unfitted" if is_unfitted and not np.isnan(theory) else shape.objection(theory)
    return {
        **asdict(rate),
        "theory": theory,
        "verdict": withheld or rate.verdict(theory, allowance),
        "log_allowance": np.nan if np.isnan(theory) else allowance,
        **shape.columns,
        **{f"mean_{column}": getattr(mean_rate, column) for column in ("slope", "slope_low", "slope_high")},
        "mean_verdict": withheld or mean_rate.verdict(theory, allowance),
        **over_lower_bound(cells),
        **counts,
    }


def above_bayes(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells with the excess risk in place of the risk, where that is known."""
    risk = cells["excess_risk"].fillna(cells["risk"])
    limit = cells["excess_limit"].fillna(cells["risk_limit"])
    return cells.assign(risk=risk, risk_limit=limit, is_excess=risk < cells["risk"])


def over_lower_bound(cells: pd.DataFrame) -> dict[str, float]:
    """The least and the largest ratio, over the sizes, of the mean risk to the risk that no learner can beat."""
    means = cells[cells["lower_bound"] > 0].groupby("n")[["risk", "lower_bound"]].mean()
    ratios = means["risk"] / means["lower_bound"]
    return {"least_over_lower_bound": ratios.min(), "most_over_lower_bound": ratios.max()}


def risk_rate(curve: pd.DataFrame, is_independent: bool, test_fraction: float, of_mean: bool = False) -> Rate:
    """The mean's interval always leaves out seeds: one bad seed moves a mean far more than its scatter suggests."""
    seed = None if is_independent and not of_mean else curve["seed"]
    thinness = {"standard_error": curve["risk_se"], "test_fraction": test_fraction}
    return fit_rate(curve["n"], curve["risk"], seed, curve["risk_limit"], of_mean=of_mean, **thinness)


def has_rivals(table: pd.DataFrame) -> pd.Series:
    """For each row, whether its problem has several variants."""
    return table.groupby("problem")["variant"].transform("nunique") > 1
