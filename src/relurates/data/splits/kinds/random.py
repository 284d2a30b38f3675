"""The split for rows that are independent of each other."""

from typing import TYPE_CHECKING

import numpy as np

from relurates.data.splits.split import Sides, Split

if TYPE_CHECKING:
    from relurates.data.tabular.table import LoadedTable


class RandomSplit(Split):
    """Hold out the same share of each class at random. A row and its copies stay on one side."""

    kind: str = "random"

    def sides(self, table: "LoadedTable", test_fraction: float, rng: np.random.Generator) -> Sides:
        is_held_out = hold_out_groups(strata_of(table), table.groups, test_fraction, rng)
        return Sides(np.flatnonzero(~is_held_out), np.flatnonzero(is_held_out), table.groups[is_held_out])

    def training_rows(self, table: "LoadedTable", test_fraction: float) -> int:
        """A seed has a few more if its groups of copies do not fill the test side."""
        counts = np.unique(strata_of(table), return_counts=True)[1]
        return int(sum(count - held_out_count(count, test_fraction) for count in counts))


def strata_of(table: "LoadedTable") -> np.ndarray:
    return np.zeros(len(table.labels), int) if table.is_regression else table.labels.cat.codes.to_numpy()


def held_out_count(rows: int, fraction: float) -> int:
    return min(rows - 1, round(fraction * rows))


def hold_out_groups(strata: np.ndarray, groups: np.ndarray, fraction: float, rng: np.random.Generator) -> np.ndarray:
    """Mark at most this `fraction` of each stratum's rows, and all rows of a group or none.

    A group lies within one stratum, and has the number of its first row. Each stratum keeps a row for training.
    """
    group_sizes = np.bincount(groups, minlength=len(groups))
    is_held = np.zeros(len(groups), bool)
    for stratum in np.unique(strata):
        members = rng.permutation(np.flatnonzero((strata == stratum) & (group_sizes > 0)))
        room = held_out_count(group_sizes[members].sum(), fraction)
        # A group that does not fit is passed over, and smaller ones may still fill the room.
        while len(members := members[group_sizes[members] <= room]):
            fitting = np.cumsum(group_sizes[members]) <= room
            is_held[members[fitting]] = True
            room -= group_sizes[members[fitting]].sum()
            members = members[~fitting]
    return is_held[groups]
