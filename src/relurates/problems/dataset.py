"""Problems that come as labelled points, with no known boundary."""

from pathlib import Path
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field

from relurates.base.settings import Fraction
from relurates.problems.classification import ClassificationProblem
from relurates.problems.filter import PROXY_RADIUS
from relurates.problems.proxy import Proxy
from relurates.problems.split import split_pool
from relurates.training.loading import start_trainer


class Dataset(ClassificationProblem):
    """Each seed splits the points afresh, and the output of a first network Φ0 stands in for their distances."""

    stages = ("pool", "proxy", "filter")
    distance_kind = "proxy"
    data_figures: ClassVar[tuple[str, ...]] = ("fig3_phi0", "fig4_rescaled", "fig6_filter")

    test_fraction: Fraction = 0.4
    """Share of each class that is held out."""
    smote: bool = False
    """Grow each class of each side with SMOTE."""
    smote_factor: Annotated[float, Field(ge=1, le=100)] = 1.95
    """With `smote`, both classes grow to this multiple of the larger one."""
    proxy: Proxy = Proxy()
    """How Φ0 is trained."""

    def split(self, x: np.ndarray, label: np.ndarray, seed: int) -> np.ndarray:
        smote_factor = self.smote_factor if self.smote else None
        return split_pool(x, label, seed, self.test_fraction, smote_factor, scale=self.is_scaled)

    def grown(self, rows: int) -> int:
        """About how many points SMOTE makes of so many."""
        return int(rows * 1.1 * self.smote_factor) if self.smote else rows

    def train_proxy(self, pool: np.ndarray, seed: int) -> dict[str, np.ndarray]:
        start_trainer(gpu=False, stack_size=1)
        from relurates.problems.phi0 import proxy_distance

        return proxy_distance(pool, self.proxy, seed)

    def filter_distances(self, pool: np.ndarray, folder: Path) -> tuple[np.ndarray, float]:
        return np.load(folder / "proxy.npz")["distance"], PROXY_RADIUS
