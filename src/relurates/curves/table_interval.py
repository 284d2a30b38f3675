"""The 95% interval of a mean risk on a user's table. benchmarks/intervals.py measures how often it holds the truth.

Losses can be very skewed. Most tables then lack the few rows or subjects that make much of the true mean, and their
standard error is too small as well. So the interval reaches further up, the more that error rests on one cluster.
"""

from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.intervals import students_reach

# If one cluster makes all of the standard error, the upper end allows for so many more like it.
UNSEEN_CLUSTERS = 5
# Neighbouring origins share most of their history, and their test rows adjoin. Five tell as much as three apart would.
ORIGIN_WORTH = 0.6


def table_interval(points: Any, test_fraction: float) -> tuple[pd.Series, pd.Series]:
    """For the cells, grouped by point. With the fraction 0, the seeds are the origins of a split by time."""
    means = points.agg(
        risk=("risk", "mean"),
        variance=("risk", "var"),
        seeds=("risk", "count"),
        test_variance=("test_variance", "mean"),
        clusters=("test_clusters", "mean"),
        step=("risk_step", "max"),
    )
    means = means.astype(float).reset_index(drop=True)
    risk, seeds, test_variance = means["risk"], means["seeds"], means["test_variance"]
    share = np.maximum(test_fraction, 1 / seeds)  # that one seed has of all the rows that were tested on
    step = share * means["step"]
    dominance = (step / np.sqrt(share * test_variance)).clip(upper=1).fillna(0)

    freedom = (means["clusters"] / share - 1).clip(lower=1)
    of_test_rows = students_reach(freedom) ** 2 * share * test_variance
    if test_fraction:
        # Folds differ by their test rows too, which is counted already, unless its estimate rests on one cluster.
        counted = (1 - dominance) ** 2 * test_variance if test_fraction < 1 else 0
        of_samples = students_reach(seeds - 1) ** 2 * (means["variance"] - counted).clip(lower=0) / seeds
        reach = np.sqrt(of_test_rows + of_samples.fillna(0))
    else:
        reach = reach_of_origins(means["variance"], test_variance, seeds).fillna(np.sqrt(of_test_rows))

    # Upwards it goes as on a log scale, to the second order, since a larger risk would have a larger standard error.
    relative = reach / risk
    high = (risk + UNSEEN_CLUSTERS * dominance * step) * (1 + relative + relative * relative.clip(upper=1) / 2)
    low = np.maximum(risk - reach, risk * np.exp(-2 * relative))  # which never reaches 0
    return low.where(risk != 0, 0), high


def reach_of_origins(variance: Any, test_variance: Any, origins: Any) -> Any:
    """Half the width of a plain 95% interval for the mean of so many origins. NaN for one alone."""
    return students_reach(origins - 1) * np.sqrt(np.maximum(variance, test_variance) / (ORIGIN_WORTH * origins))
