"""Classification problems: their points, their distances to the boundary, and the margin filter.

A kind of problem is a module of this package, named as in the config, that has the functions of `Kind`.
"""

import importlib
from pathlib import Path
from typing import Any, Protocol, cast

import numpy as np


class Kind(Protocol):
    __name__: str

    def dimension(self, problem: Any, source: Path | None) -> int:
        """The input dimension, found without reading all the data."""

    def draw_pool(self, problem: Any, source: Path | None, seed: int) -> np.ndarray:
        """One seed's points before the filter, from `pool.make_pool`."""


def kind_of(problem: Any) -> Kind:
    return cast(Kind, importlib.import_module(f"{__name__}.{problem.kind}"))
