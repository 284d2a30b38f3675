"""The margin study's tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import pandas as pd

from relurates.curves.needed_size import backtest, needed_size
from relurates.curves.rate import rate_table
from relurates.curves.status import count_statuses
from relurates.studies.margin.study import CURVE
from relurates.theory.slopes import margin_risk_slope

# Theorem 3 is about a minimiser of the training loss. A network with this training error is not one.
FAILED_FIT = 0.01


def cell_tables(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    error = cells["train_error"].astype(float)
    failed_fit = (error >= FAILED_FIT).astype("boolean").mask(error.isna())
    yield "cells.csv", cells.assign(failed_fit=failed_fit)


def rate_tables(
    cells: pd.DataFrame, margins: pd.DataFrame, independent: Sequence[str], target_risks: Sequence[float]
) -> Iterator[tuple[str, pd.DataFrame]]:
    """The cells of an `independent` problem each have their own sample and test points.

    The fits take the cells of a seed as correlated, so those problems' cells all get the same seed here.
    """
    cells = cells.assign(seed=cells["seed"].mask(cells["problem"].isin(independent), 0))
    yield "rates.csv", rates_table(cells, margins)
    yield "sample_sizes.csv", sample_sizes_table(cells, target_risks)
    yield "backtest.csv", backtest_table(cells)


def rates_table(cells: pd.DataFrame, margins: pd.DataFrame) -> pd.DataFrame:
    """A slope for each curve, beside the bound for its γ and the bound for its measured exponent.

    Failed fits stay in. An unfiltered curve has no γ, so both of its bounds use the measured exponent.
    """
    margins = margins.drop(columns=["dim", "kind", "fitted_within"])
    cells = cells[[*CURVE, "n", "seed", "status", "risk", "risk_limit", "failed_fit"]]
    cells = cells.merge(margins, on=["problem", "gamma"])
    exponent = cells["gamma"].where(cells["gamma"] > 0, cells["margin_exponent"])
    cells = cells.assign(theory=margin_risk_slope(exponent), failed_fits=cells["failed_fit"].eq(True))

    rates = rate_table(cells, CURVE, "n", "risk").merge(margins, on=["problem", "gamma"])
    rates.insert(0, "claim", "risk_vs_n")
    rates["theory_measured"] = margin_risk_slope(rates["margin_exponent"])
    failed_fits = cells.groupby(CURVE, as_index=False)["failed_fits"].sum()
    return rates.merge(failed_fits, on=CURVE).merge(count_statuses(cells, CURVE), on=CURVE)


def sample_sizes_table(cells: pd.DataFrame, target_risks: Sequence[float]) -> pd.DataFrame:
    """For each curve and target, the n at which the fitted risk reaches the target."""
    rows = []
    for key, curve in cells.groupby(CURVE, sort=False):
        for target in target_risks:
            needed = needed_size(curve["n"], curve["risk"], target, curve["seed"], curve["risk_limit"])
            rows.append(dict(zip(CURVE, key, strict=True)) | {"target_risk": target} | asdict(needed))
    return pd.DataFrame(rows)


def backtest_table(cells: pd.DataFrame) -> pd.DataFrame:
    """For each curve, whether its smaller sizes predict its largest."""
    rows = []
    for key, curve in cells.groupby(CURVE, sort=False):
        outcome = backtest(curve["n"], curve["risk"], curve["seed"], curve["risk_limit"])
        rows.append(dict(zip(CURVE, key, strict=True)) | outcome)
    return pd.DataFrame(rows)
