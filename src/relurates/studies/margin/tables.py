"""The margin study's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.rate import Rate, fit_rate
from relurates.curves.resolution import RESOLVING_ERRORS, effective_errors
from relurates.curves.status import count_statuses
from relurates.studies.learning.analysis import Analysis
from relurates.studies.learning.panels import curve_tables, panels_of
from relurates.studies.learning.study import CURVE
from relurates.studies.learning.tables import Named, split_cells
from relurates.studies.margin.latex import latex_table
from relurates.theory.slopes import margin_risk_slope

# Theorem 3 is about a minimiser of the training loss. A network with this training error is not one.
FAILED_FIT = 0.01


def cell_tables(
    cells: pd.DataFrame,
    description: Mapping[str, Any],
    data_sets: Sequence[str],
    noisy: Sequence[str] = (),
    margins: pd.DataFrame | None = None,
) -> Named:
    """No fit to noisy labels or to an unfiltered data set is called failed, since the classes may overlap."""
    error = cells["train_error"].astype(float)
    may_overlap = cells["problem"].isin(noisy) | (cells["problem"].isin(data_sets) & (cells["gamma"] == 0))
    is_yardstick = cells["variant"].isin(description["yardsticks"])
    cells = cells.assign(
        failed_fit=(error >= FAILED_FIT).astype("boolean").mask(error.isna() | may_overlap | is_yardstick)
    )
    errors = pd.Series(effective_errors(cells["risk"], cells["risk_se"]), cells.index)
    cells["effective_errors"] = errors
    cells["unresolved"] = (errors < RESOLVING_ERRORS).astype("boolean").mask(errors.isna())
    if margins is not None:
        cells = cells.merge(margins[["problem", "gamma", "proxy_error"]], "left", ["problem", "gamma"])
    yield from split_cells(cells, description)


def rate_tables(
    cells: pd.DataFrame,
    yardsticks: pd.DataFrame,
    margins: pd.DataFrame,
    noisy: Sequence[str],
    analysis: Analysis,
) -> Named:
    yield from curve_tables(panels_of({"cells": cells, "yardsticks": yardsticks}, analysis))
    fits = []
    for key, curve in with_bounds(cells, margins, noisy).groupby(CURVE, sort=False):
        problem = key[0]
        fit = fit_curve(curve, problem not in analysis.correlated, analysis.test_fractions[problem])
        fits.append(dict(zip(CURVE, key, strict=True)) | fit)
    rates = pd.DataFrame(fits).merge(measured_bounds(margins, noisy), on=["problem", "gamma"])
    rates = rates.merge(count_statuses(cells, CURVE), on=CURVE)
    rates.insert(0, "claim", "risk_vs_n")
    yield "rates.csv", rates
    yield "rates.tex", latex_table(rates)


def measured_bounds(margins: pd.DataFrame, noisy: Sequence[str]) -> pd.DataFrame:
    """The margins, with the bound for each measured exponent.

    There is none for noisy labels, nor for an unfiltered data set whose classes Φ0 fails to separate.
    """
    overlaps = (margins["gamma"] == 0) & (margins["proxy_error"] >= FAILED_FIT)
    overlaps |= margins["problem"].isin(noisy)
    bound = margin_risk_slope(margins["margin_exponent"].mask(overlaps))
    return margins.drop(columns=["dim", "kind"]).assign(theory_measured=bound)


def with_bounds(cells: pd.DataFrame, margins: pd.DataFrame, noisy: Sequence[str]) -> pd.DataFrame:
    """Add each cell's `theory`: the bound for its γ, or for the measured exponent if it has no γ."""
    cells = cells.merge(measured_bounds(margins, noisy)[["problem", "gamma", "theory_measured"]])
    has_gamma = (cells["gamma"] > 0) & ~cells["problem"].isin(noisy)
    return cells.assign(theory=cells["theory_measured"].mask(has_gamma, margin_risk_slope(cells["gamma"])))


def fit_curve(curve: pd.DataFrame, is_independent: bool, test_fraction: float) -> dict[str, Any]:
    """One curve's row of rates.csv. Failed fits stay in, but a curve that mostly predicts one class is not judged."""
    one_class_fits = curve["one_class"].eq(True).sum()
    theory = curve["theory"].iloc[0] if one_class_fits <= curve["risk"].count() / 2 else np.nan
    rate = risk_rate(curve, is_independent, test_fraction)
    mean_rate = risk_rate(curve, is_independent, test_fraction, of_mean=True).judged(theory)
    return {
        **rate.judged(theory),
        **{f"mean_{column}": mean_rate[column] for column in ("slope", "slope_low", "slope_high", "verdict")},
        "unresolved": curve["unresolved"].eq(True).sum(),
        "failed_fits": curve["failed_fit"].eq(True).sum(),
        "one_class_fits": one_class_fits,
    }


def risk_rate(curve: pd.DataFrame, is_independent: bool, test_fraction: float, of_mean: bool = False) -> Rate:
    """The mean's interval always leaves out seeds: one bad seed moves a mean far more than its scatter suggests."""
    seed = None if is_independent and not of_mean else curve["seed"]
    thinness = {"standard_error": curve["risk_se"], "test_fraction": test_fraction}
    return fit_rate(curve["n"], curve["risk"], seed, curve["risk_limit"], of_mean=of_mean, **thinness)
