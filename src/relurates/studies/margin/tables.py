"""The margin study's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from relurates.curves.rate import rate_table
from relurates.curves.status import count_statuses
from relurates.studies.learning.curves import curve_tables
from relurates.studies.learning.study import CURVE
from relurates.studies.learning.tables import Named, split_cells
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
    if margins is not None:
        cells = cells.merge(margins[["problem", "gamma", "proxy_error"]], "left", ["problem", "gamma"])
    yield from split_cells(cells, description)


def rate_tables(
    cells: pd.DataFrame,
    yardsticks: pd.DataFrame,
    margins: pd.DataFrame,
    independent: Sequence[str],
    noisy: Sequence[str],
    **problems: Any,
) -> Named:
    """The cells of an `independent` problem each have their own sample and test points.

    The fits take the cells of a seed as correlated, so those problems' cells all get the same seed here.
    """
    yield from curve_tables(cells, yardsticks, independent, highest=1, **problems)
    cells = cells.assign(seed=cells["seed"].mask(cells["problem"].isin(independent), 0))
    yield "rates.csv", rates_table(cells, margins, noisy)


def rates_table(cells: pd.DataFrame, margins: pd.DataFrame, noisy: Sequence[str]) -> pd.DataFrame:
    """A slope for each curve, beside the bound for its γ and the bound for its measured exponent.

    Failed fits stay in. An unfiltered curve has no γ, so both of its bounds use the measured exponent. It has no
    bound if Φ0 fails to separate its classes, since they then may overlap. Nor has a curve with noisy labels.
    """
    margins = margins.drop(columns=["dim", "kind"])
    overlaps = (margins["gamma"] == 0) & (margins["proxy_error"] >= FAILED_FIT)
    overlaps |= margins["problem"].isin(noisy)
    margins = margins.assign(theory_measured=margin_risk_slope(margins["margin_exponent"].mask(overlaps)))
    cells = cells[[*CURVE, "n", "seed", "status", "risk", "risk_limit", "failed_fit", "one_class"]]
    cells = cells.merge(margins, on=["problem", "gamma"])
    has_gamma = (cells["gamma"] > 0) & ~cells["problem"].isin(noisy)
    cells["theory"] = cells["theory_measured"].mask(has_gamma, margin_risk_slope(cells["gamma"]))
    cells["failed_fits"] = cells["failed_fit"].eq(True)
    cells["one_class_fits"] = cells["one_class"].eq(True)

    rates = rate_table(cells, CURVE, "n", "risk").merge(margins, on=["problem", "gamma"])
    rates.insert(0, "claim", "risk_vs_n")
    unsound = cells.groupby(CURVE, as_index=False)[["failed_fits", "one_class_fits"]].sum()
    return rates.merge(unsound, on=CURVE).merge(count_statuses(cells, CURVE), on=CURVE)
