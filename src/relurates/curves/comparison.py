"""Mean learning curves, and paired differences between learners.

Seeds of a data set reuse its rows, so their agreement says nothing of how that data set differs from the
distribution it came from. The intervals therefore add the sampling error of the data set itself. If a seed tests on
the share f of the rows with the standard error s, that is s·√f.
"""

import numpy as np
import pandas as pd

from relurates.curves.intervals import NORMAL_REACH, students_reach
from relurates.curves.table_interval import table_interval

POINT = ["variant", "n"]
SAMPLE = ["n", "seed"]


def mean_curves(cells: pd.DataFrame, test_fraction: float) -> pd.DataFrame:
    """The mean risk at each point with a 95% interval. A problem with fresh test points has the fraction 0."""
    cells = cells.assign(test_variance=cells["risk_se"].astype(float) ** 2, limit=cells.get("risk_limit", np.nan))
    cells = cells.astype({"risk": float, "limit": float})
    curves = cells.groupby(POINT, sort=False, as_index=False).agg(
        risk=("risk", "mean"),
        variance=("risk", "var"),
        seeds=("risk", "count"),
        test_variance=("test_variance", "mean"),
        limit=("limit", "mean"),
    )
    of_data_set = test_fraction * curves["test_variance"]
    of_one_seed = NORMAL_REACH * np.sqrt(curves["test_variance"])
    reach = half_width(curves["variance"], curves["seeds"], of_data_set).where(curves["seeds"] > 1, of_one_seed)
    curves["risk_low"] = (curves["risk"] - reach).clip(lower=0)
    curves["risk_high"] = curves["risk"] + reach
    if "test_clusters" in cells and cells["test_clusters"].notna().any():
        curves["risk_low"], curves["risk_high"] = table_interval(cells.groupby(POINT, sort=False), test_fraction)
    curves["risk_high"] = curves["risk_high"].where(curves["risk"] != 0, curves["limit"])
    return curves[[*POINT, "risk", "risk_low", "risk_high", "seeds"]]


def paired_differences(cells: pd.DataFrame, test_fraction: float) -> pd.DataFrame:
    """For each pair of learners and each n, the mean of `variant`'s risk less `other`'s on the same samples.

    `winner` is the one with the lower risk, if the 95% interval leaves out zero. That needs two seeds.
    """
    cells = cells[[*SAMPLE, "variant", "risk", "risk_se"]].astype({"risk": float, "risk_se": float}).dropna()
    cells["order"] = pd.factorize(cells["variant"])[0]
    pairs = cells.merge(cells.rename(columns={"variant": "other"}), on=SAMPLE, suffixes=("", "_other"))
    pairs = pairs[pairs["order"] < pairs["order_other"]]
    pairs["difference"] = pairs["risk"] - pairs["risk_other"]
    pairs["test_variance"] = pairs["risk_se"] ** 2 + pairs["risk_se_other"] ** 2
    keys = ["variant", "other", "n"]
    table = pairs.groupby(keys, sort=False, as_index=False).agg(
        difference=("difference", "mean"),
        variance=("difference", "var"),
        seeds=("difference", "count"),
        test_variance=("test_variance", "mean"),
    )
    # A difference's own standard error is not stored, but has two upper bounds: that of unrelated learners, and the
    # seeds' scatter, of which the choice of test rows is a part (Nadeau and Bengio's correction).
    of_scatter = table["variance"] / (1 - test_fraction) if test_fraction < 1 else np.inf
    of_data_set = test_fraction * np.minimum(table["test_variance"], of_scatter)
    reach = half_width(table["variance"], table["seeds"], of_data_set)
    table["difference_low"] = table["difference"] - reach
    table["difference_high"] = table["difference"] + reach
    is_clear = table["difference"].abs() > reach
    table["winner"] = table["variant"].where(table["difference"] < 0, table["other"]).where(is_clear)
    return table[[*keys, "difference", "difference_low", "difference_high", "seeds", "winner"]]


def half_width(variance: pd.Series, seeds: pd.Series, of_data_set: pd.Series) -> pd.Series:
    of_seeds = students_reach(seeds - 1) ** 2 * variance / seeds
    return np.sqrt(of_seeds + NORMAL_REACH**2 * of_data_set)
