"""The split for rows that come in time."""

from typing import TYPE_CHECKING

import numpy as np

from relurates.data.splits.folds import share_of, stretch_count
from relurates.data.splits.split import Sides, Split

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable

ORIGINS = 5
# The rows after the first origin, over their mean for all.
FIRST_OVER_MEAN = 2 * ORIGINS / (ORIGINS + 1)
# However much is held out, the first origin has this share of the rows before it.
LEAST_HISTORY = 0.1


class TimeSplit(Split):
    """Train on the rows before an origin, and test on those up to the next. More data means a longer history.

    It is scikit-learn's `TimeSeriesSplit`, except that no origin parts rows of the same time. A size is the
    mean over the origins, each of which takes the same share of its own history.
    """

    kind: str = "time"

    def hold_out(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        order = np.argsort(table.units, kind="stable")
        origins = origins_of(table.units[order], test_fraction)
        start = origins[seed % ORIGINS]
        end = origins[seed % ORIGINS + 1]
        return Sides(order[:start], order[start:end])

    def sides(self, table: LoadedTable, test_fraction: float, seed: int) -> Sides:
        sides = super().sides(table, test_fraction, seed)
        return Sides(*(rows[np.argsort(table.units[rows], kind="stable")] for rows in (sides.train, sides.test)))

    def clusters(self, table: LoadedTable, rows: np.ndarray) -> np.ndarray:
        times = table.units[rows]
        earlier_rows = np.searchsorted(np.sort(times), times)
        return stretch_count(rows, table) * earlier_rows // len(rows)

    def units(self, table: LoadedTable, rows: np.ndarray, test_fraction: float) -> np.ndarray:
        """How far back each row lies, in the rows of a history of the mean length."""
        mean = len(rows) if table.is_test.any() else origins_of(np.sort(table.units), test_fraction)[:-1].mean()
        return np.linspace(np.ceil(mean) - 1, 0, len(rows)).round().astype(int)

    def largest_size(self, units: np.ndarray) -> int:
        return int(units.max()) + 1

    def sample(self, units: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
        """The latest rows, in the order of time."""
        return np.flatnonzero(units < size)


def origins_of(times: np.ndarray, test_fraction: float) -> np.ndarray:
    """Where each origin's test rows start among these sorted times, and where the last one's end.

    They are evenly spaced, and on average `test_fraction` of the rows come after one. They start earlier if that leaves
    too few different times.
    """
    starts = np.append(np.unique(times, return_index=True)[1], len(times))
    tested = min(1 - LEAST_HISTORY, test_fraction * FIRST_OVER_MEAN)
    first = len(times) - share_of(len(times), tested)
    wanted = np.searchsorted(starts, np.linspace(first, len(times), ORIGINS + 1))
    for index in reversed(range(ORIGINS)):
        wanted[index] = max(index + 1, min(wanted[index], wanted[index + 1] - 1))
    return starts[wanted]
