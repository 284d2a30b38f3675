"""What all classification problems share: a pool of points for each seed, thinned by the margin filter."""

from abc import abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from relurates.base.settings import Axis, Count, Whole
from relurates.problems.data_file import DataFile
from relurates.problems.population import FilteredPopulation
from relurates.problems.problem import Problem, Workload

# Thinning keeps a point with probability (distance/c)^γ, so γ = 0 stands for no filter at all.
NATURAL = 0.0
# Until the data is there, an unfiltered problem is planned as one with a positive density at its boundary.
PLANNED_NATURAL_EXPONENT = 1.0


def read_gamma(value: Any, as_number: ValidatorFunctionWrapHandler) -> float:
    if isinstance(value, str) and value.lower() == "natural":
        return NATURAL
    try:
        return as_number(value)
    except ValueError:
        raise ValueError("should be a number above 0 and at most 100, or `natural`") from None


def gamma_label(gamma: float) -> str:
    return repr(float(gamma)).removesuffix(".0") if gamma else "natural"


Gamma = Annotated[float, Field(gt=0, le=100), WrapValidator(read_gamma)]
PoolSize = Annotated[Whole, Field(ge=100, le=50_000_000)]


class ClassificationProblem(Problem):
    """Keys of every kind of problem."""

    kinds_package = "relurates.problems.kinds"
    stages: ClassVar[tuple[str, ...]] = ("pool", "filter")
    # The keys that do not decide the prepared data: they choose cells, say how those are tested, or name files.
    grid_keys: ClassVar[set[str]] = {"gammas", "sizes", "seeds"}
    testing_keys: ClassVar[set[str]] = {"test_size", "risk_points"}
    file_keys: ClassVar[set[str]] = {"path", "depends"}
    # Whether distances to the boundary are `exact`, or a `proxy`.
    distance_kind: ClassVar[str] = "exact"
    # Those of the margin paper's figures of the data that apply.
    data_figures: ClassVar[tuple[str, ...]] = ("fig1_points", "fig5_filter")
    # Whether a saved model needs the `scaling` stage, to take points in the units of the user's file.
    is_scaled: ClassVar[bool] = False

    gammas: Axis[Gamma]
    """Margin exponents γ. `natural` applies no filter, and sets the width by the measured exponent."""
    sizes: Axis[Annotated[Whole, Field(ge=1, le=10**9)]]
    """Training sizes n."""
    seeds: Annotated[Whole, Field(ge=1, le=10_000)] = 3
    """Number of repeats. Each has its own data, start and batch order."""
    test_size: Count | None = 400_108
    """Errors are counted on at most this many test points; unset, on all that survive the filter."""

    @abstractmethod
    def draw_pool(self, files: Sequence[DataFile], seed: int) -> np.ndarray:
        """One seed's points before the filter, from `pool.make_pool`."""

    @abstractmethod
    def filter_distances(self, pool: np.ndarray, folder: Path) -> tuple[np.ndarray, float]:
        """Each point's distance to the boundary, and the filter's c. With c = 0 every point survives."""

    @abstractmethod
    def pool_rows(self, dim: int) -> int:
        """About how many points a pool has."""

    def population(self, folder: Path, seed: int, gamma: float) -> FilteredPopulation:
        return FilteredPopulation(folder, seed, gamma, self.test_size)

    def workload(self, dim: int, size: int, gamma: float) -> Workload:
        rows = self.pool_rows(dim)
        return Workload(
            size=size,
            dim=dim,
            live_inputs=dim,
            test_points=self.counted_points(dim) + rows // 2,
            pool_bytes=rows * (30 + 4 * dim),
            margin_exponent=gamma or PLANNED_NATURAL_EXPONENT,
        )

    def counted_points(self, dim: int) -> int:
        """About how many test points errors are counted on."""
        surviving = self.pool_rows(dim) // 2
        return min(self.test_size or surviving, surviving)

    def class_names(self) -> tuple[Any, Any]:
        """For the legends of figures."""
        return 0, 1

    def section(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """Two named coordinates of the points x (n, d) that show the boundary, for figures."""
        if x.shape[1] == 1:
            return {"$x_1$": x[:, 0], "point": np.arange(len(x))}
        return {"$x_1$": x[:, 0], "$x_2$": x[:, 1]}
