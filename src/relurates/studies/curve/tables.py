"""The curve study's tables."""

import pandas as pd

from relurates.studies.learning.analysis import Analysis
from relurates.studies.learning.panels import curve_tables, joined, panels_of, with_dimension
from relurates.studies.learning.tables import Named


def rate_tables(analysis: Analysis, **tables: pd.DataFrame) -> Named:
    panels = panels_of(tables, analysis)
    yield from curve_tables(panels)
    rates = joined([with_dimension(curves.rates, curves) for curves in panels])
    rates.insert(0, "claim", "risk_vs_n")
    yield "rates.csv", rates
