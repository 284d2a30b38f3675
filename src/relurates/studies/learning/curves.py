"""The mean curves of variants and yardsticks, and their comparisons."""

from collections.abc import Mapping

import pandas as pd

from relurates.curves.comparison import mean_curves, paired_differences
from relurates.studies.learning.tables import Named


def curve_tables(
    cells: pd.DataFrame, yardsticks: pd.DataFrame, test_fractions: Mapping[str, float], measures: Mapping[str, str]
) -> Named:
    """`measures` says in words what each problem's risk is."""
    both = pd.concat([cells, yardsticks]) if len(yardsticks) else cells
    both = both.assign(gamma=both.get("gamma", 0.0))
    curves = mean_curves(both, test_fractions)
    curves["yardstick"] = curves["variant"].isin(yardsticks["variant"])
    curves["measure"] = curves["problem"].map(measures)
    if "proxy_error" in both:
        curves = curves.merge(both[["problem", "gamma", "proxy_error"]].drop_duplicates(), "left")
    yield "curves.csv", curves
    yield "comparisons.csv", paired_differences(both, test_fractions)
