"""The construction study's tables."""

from collections.abc import Iterator

import pandas as pd

from relurates.curves.rate import rate_table
from relurates.curves.status import count_statuses
from relurates.studies.construction.study import CURVE


def rate_tables(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    rates = rate_table(cells.drop(columns="seed"), CURVE, "width", "error")  # each network is an independent draw
    yield "rates.csv", rates.merge(count_statuses(cells, CURVE), on=CURVE)
