"""The margin study's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.resolution import RESOLVING_ERRORS, effective_errors
from relurates.curves.status import count_statuses
from relurates.studies.learning.analysis import Analysis
from relurates.studies.learning.panels import curve_tables, panels_of
from relurates.studies.learning.study import CURVE
from relurates.studies.learning.tables import Named, split_cells
from relurates.studies.margin.latex import latex_table
from relurates.studies.margin.rates import FAILED_FIT, fit_curve, with_theory

DISTRIBUTION = ["problem", "gamma"]


def lower_bounds(cells: Sequence[Any]) -> pd.DataFrame:
    """At each point of the cells' grids."""
    points = dict.fromkeys((cell.source, cell.gamma, cell.size) for cell in cells)
    rows = [(source.name, gamma, size, source.problem.lower_bound(size, gamma)) for source, gamma, size in points]
    return pd.DataFrame(rows, columns=[*DISTRIBUTION, "n", "lower_bound"])


def cell_tables(
    cells: pd.DataFrame,
    description: Mapping[str, Any],
    data_sets: Sequence[str],
    margins: pd.DataFrame,
    bounds: pd.DataFrame,
) -> Named:
    cells = cells.merge(bounds, "left", [*DISTRIBUTION, "n"])
    known = cells[DISTRIBUTION].merge(margins, "left", DISTRIBUTION)
    cells = with_excess(cells, known["bayes_risk"])
    cells["lower_bound"] = np.fmax(cells["lower_bound"], known["bayes_risk"].where(known["bayes_risk"] > 0))
    # The classes of noisy labels and of an unfiltered data set may overlap, and then no network need fit its sample.
    may_overlap = (known["bayes_risk"] > 0) | (cells["problem"].isin(data_sets) & (cells["gamma"] == 0))
    is_yardstick = cells["variant"].isin(description["yardsticks"])
    cells["failed_fit"] = failed_fits(cells).mask(may_overlap | is_yardstick)
    errors = pd.Series(effective_errors(cells["excess_risk"].fillna(cells["risk"]), cells["risk_se"]), cells.index)
    cells["effective_errors"] = errors
    cells["unresolved"] = (errors < RESOLVING_ERRORS).astype("boolean").mask(errors.isna())
    if (cells["problem"].isin(data_sets) & (cells["gamma"] > 0)).any():
        cells["proxy_error"] = known["proxy_error"]
    yield from split_cells(cells, description)


def with_excess(cells: pd.DataFrame, bayes_risk: pd.Series) -> pd.DataFrame:
    """A cell whose noise was drawn by the workflow has measured its own excess risk."""
    numbers = cells.reindex(columns=["risk", "risk_se", "risk_limit", "excess_risk", "excess_limit"]).astype(float)
    excess = numbers["excess_risk"].fillna((numbers["risk"] - bayes_risk).clip(lower=0))
    limit = numbers["excess_limit"].fillna(numbers["risk_limit"]).fillna(2 * numbers["risk_se"])
    return cells.assign(excess_risk=excess, excess_limit=limit.where(excess == 0))


def failed_fits(cells: pd.DataFrame) -> pd.Series:
    """A fit is good enough if it errs less on its sample than every learner must on new points."""
    error = cells["train_error"].astype(float)
    is_failed = (error >= FAILED_FIT) & ~(error <= cells["lower_bound"])
    return is_failed.astype("boolean").mask(error.isna())


def rate_tables(cells: pd.DataFrame, yardsticks: pd.DataFrame, margins: pd.DataFrame, analysis: Analysis) -> Named:
    yield from curve_tables(panels_of({"cells": cells, "yardsticks": yardsticks}, analysis))
    theories = with_theory(margins).drop(columns=["dim", "kind"])
    fits = []
    for key, curve in cells.merge(theories[[*DISTRIBUTION, "theory", "has_log_factor"]]).groupby(CURVE, sort=False):
        problem = key[0]
        fit = fit_curve(curve, problem not in analysis.correlated, analysis.test_fractions[problem])
        fits.append(dict(zip(CURVE, key, strict=True)) | fit)
    remarks = theories.drop(columns=["theory", "has_log_factor", "theoretical_slope"])
    rates = pd.DataFrame(fits).merge(remarks, on=DISTRIBUTION)
    rates = rates.merge(count_statuses(cells, CURVE), on=CURVE)
    rates.insert(0, "claim", "risk_vs_n")
    yield "rates.csv", rates
    yield "rates.tex", latex_table(rates)
