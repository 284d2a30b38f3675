"""The regression study's tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.rate import SMALLEST_RISK, fit_rate, rate_table
from relurates.curves.shape import Shape
from relurates.curves.status import count_statuses
from relurates.studies.learning.analysis import Analysis
from relurates.studies.learning.panels import curve_tables, panels_of
from relurates.studies.learning.tables import Named, split_cells
from relurates.studies.regression.floors import distances, with_floors
from relurates.studies.regression.study import CURVE


def cell_tables(cells: pd.DataFrame, description: Mapping[str, Any], floors: pd.DataFrame | None = None) -> Named:
    if floors is not None:
        cells = with_floors(cells, floors)
    cells = cells.assign(errors=cells.get("errors"))
    yield from split_cells(cells.drop(columns="errors"), description)
    yield "bias_variance.csv", bias_variance_table(cells[~cells["variant"].isin(description["yardsticks"])])


def bias_variance_table(cells: pd.DataFrame) -> pd.DataFrame:
    """Split each size's risk, from the cells' `errors` at common points.

    Both parts are unbiased, so a squared bias that is small beside the variance can come out below zero.
    """
    rows = []
    for key, group in cells.dropna(subset="errors").groupby([*CURVE, "n"], dropna=False, sort=False):
        errors = np.array(list(group["errors"]))
        variance = errors.var(axis=0, ddof=1).mean() if len(errors) > 1 else np.nan
        rows.append((*key, len(errors), np.mean(errors**2) - variance, variance))
    return pd.DataFrame(rows, columns=[*CURVE, "n", "seeds", "squared_bias", "variance"])


def rate_tables(
    cells: pd.DataFrame,
    yardsticks: pd.DataFrame,
    bias_variance: pd.DataFrame,
    theories: Sequence[dict[str, Any]],
    analysis: Analysis,
) -> Named:
    """`theories` has each curve's columns and its `theory` slope."""
    yield from curve_tables(panels_of({"cells": cells, "yardsticks": yardsticks}, analysis))
    types = cells[CURVE].dtypes
    cells = cells.merge(pd.DataFrame(theories).astype(types), on=CURVE).assign(risk_limit=SMALLEST_RISK)
    rates = rate_table(cells.drop(columns="seed"), CURVE, "n", "risk")  # each cell has a sample of its own
    rates = with_shapes(rates, cells)
    rates.insert(0, "claim", "risk_vs_n")
    others = (distances(cells, CURVE), curve_means(cells), bias_shares(bias_variance), count_statuses(cells, CURVE))
    for columns in others:
        rates = rates.merge(columns.astype(types), "left", CURVE)
    yield "rates.csv", rates


def with_shapes(rates: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """Add each curve's slope at large n, and take the verdict from one that bends or has levelled off."""
    rows = []
    curves = cells.groupby(CURVE, dropna=False, sort=False)
    for rate, (_, curve) in zip(rates.to_dict("records"), curves, strict=True):
        shape = Shape.of(
            curve.dropna(subset="risk"), lambda part: fit_rate(part["n"], part["risk"], limit=SMALLEST_RISK)
        )
        rows.append(rate | shape.columns | {"verdict": shape.objection(rate["theory"]) or rate["verdict"]})
    return pd.DataFrame(rows).astype(rates.dtypes)


def curve_means(cells: pd.DataFrame) -> pd.DataFrame:
    """Each curve's geometric mean of its risk over kernel ridge's on the same sample, and its certified share."""
    same_sample = ["problem", "n", "seed"]
    yardstick = cells.loc[(cells["model"] == "kernel_ridge") & (cells["risk"] > 0), [*same_sample, "risk"]]
    paired = cells.merge(yardstick, "left", same_sample, suffixes=("", "_yardstick"))
    ratio = (paired["risk"] / paired["risk_yardstick"]).where(paired["risk"] > 0)
    paired = paired[CURVE].assign(log_ratio=np.log(ratio), certified_share=paired["certified"].astype(float))
    means = paired.groupby(CURVE, dropna=False, as_index=False).mean()
    means["risk_over_kernel_ridge"] = np.exp(means["log_ratio"])
    return means[[*CURVE, "risk_over_kernel_ridge", "certified_share"]]


def bias_shares(bias_variance: pd.DataFrame) -> pd.DataFrame:
    """Squared bias over risk at each curve's largest n."""
    largest = bias_variance.sort_values("n").drop_duplicates(CURVE, keep="last")
    share = largest["squared_bias"] / (largest["squared_bias"] + largest["variance"])
    return largest[CURVE].assign(bias_share=share.clip(lower=0))
