"""The approximation study's tables."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from relurates.curves.rate import rate_table
from relurates.curves.status import count_statuses
from relurates.studies.approximation.claims import CLAIMS, CURVE


def rate_tables(cells: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    cells = cells.assign(log_degree=np.log(2 * cells["degree"].astype(float)))
    claims = []
    for claim, (size, value) in CLAIMS.items():
        rows = cells[cells["claim"] == claim]
        claims.append(rows.assign(size=rows[size], value=rows[value]))
    rates = rate_table(pd.concat(claims), CURVE, "size", "value")
    yield "rates.csv", rates.merge(count_statuses(cells, CURVE), on=CURVE)
