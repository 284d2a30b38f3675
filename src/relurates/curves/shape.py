"""Whether one slope describes a curve: its slopes over the smaller and over the larger sizes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from relurates.curves.rate import Rate

# Slopes that differ by less are one rate for any purpose, however well they are measured.
LEAST_BEND = 0.2
# At a slope above this, doubling n takes less than 7% off the error.
FLAT = -0.1


@dataclass(frozen=True)
class Shape:
    """The `head` goes up to the size `middle`, and the `tail` from there on."""

    head: Rate
    tail: Rate
    middle: float

    @classmethod
    def of(cls, curve: pd.DataFrame, fit: Callable[[pd.DataFrame], Rate]) -> Self:
        """The middle is the size `n` nearest to that of the range on a log axis. It takes three sizes."""
        sizes = np.unique(curve["n"])
        if len(sizes) < 3:
            return cls(Rate(), Rate(), np.nan)
        logs = np.log(sizes)
        middle = sizes[1 + np.abs(logs[1:-1] - (logs[0] + logs[-1]) / 2).argmin()]
        return cls(fit(curve[curve["n"] <= middle]), fit(curve[curve["n"] >= middle]), middle)

    @property
    def bends(self) -> bool:
        """The two slopes share a size, so their intervals must lie wholly apart."""
        are_apart = self.head.slope_high < self.tail.slope_low or self.tail.slope_high < self.head.slope_low
        return are_apart and abs(self.tail.slope - self.head.slope) > LEAST_BEND

    def is_flat(self, theory: float) -> bool:
        """Whether the tail hardly falls, and clearly less than the slope `theory`, which may be near 0 itself."""
        return self.tail.slope > max(FLAT, theory / 2) and self.tail.slope_low > theory

    def objection(self, theory: float) -> str | None:
        """The verdict `plateau` or `bends`, if there is a `theory` and the curve has no rate to hold against it."""
        if np.isnan(theory):
            return None
        if self.is_flat(theory):
            return "plateau"
        return "bends" if self.bends else None

    @property
    def columns(self) -> dict[str, float]:
        """Those of a `rates.csv`."""
        tail = self.tail
        slopes = {"tail_slope": tail.slope, "tail_slope_low": tail.slope_low, "tail_slope_high": tail.slope_high}
        return slopes | {"tail_from": self.middle}
