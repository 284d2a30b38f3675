"""A score that can miss its best value on either side, as a calibration slope can."""

import pandas as pd

from relurates.curves.comparison import POINT, half_width
from relurates.curves.scale import Scale


def netted(cells: pd.DataFrame, scale: Scale) -> pd.DataFrame:
    """The cells with their risks scaled, so that each point's mean risk is the distance of its mean score.

    Otherwise the noise of small test sets would keep even a perfect learner's risk well above 0.
    """
    cells = cells.assign(score=cells.get("score")).astype({"risk": float, "score": float})
    means = cells.groupby(POINT)[["score", "risk"]].transform("mean")
    factor = (scale.risk(means["score"]) / means["risk"]).fillna(1)
    return cells.assign(risk=cells["risk"] * factor)


def with_signed_scores(table: pd.DataFrame, cells: pd.DataFrame, scale: Scale, test_fraction: float) -> pd.DataFrame:
    """The mean curves with each point's mean score and its interval, and the risks that this interval spans."""
    points = cells.assign(test_variance=cells["risk_se"].astype(float) ** 2).groupby(POINT, sort=False, as_index=False)
    means = points.agg(score=("score", "mean"), variance=("score", "var"), test_variance=("test_variance", "mean"))
    variance = means["variance"].fillna(means["test_variance"])
    reach = half_width(variance, table["seeds"].clip(lower=2), test_fraction * means["test_variance"])
    distance = scale.risk(means["score"])
    return table.assign(
        risk_low=(distance - reach).clip(lower=0),
        risk_high=distance + reach,
        score=means["score"],
        score_low=means["score"] - reach,
        score_high=means["score"] + reach,
    )
