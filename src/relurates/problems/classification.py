"""What all classification problems share: a pool of points for each seed, thinned by the margin filter."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from relurates.base.settings import Axis, Count, Whole
from relurates.problems.pool import Pool
from relurates.problems.population import ClassifiedPopulation, FilteredPopulation
from relurates.problems.problem import NATURAL_EXPONENT, Facts, Problem, Workload

# Thinning keeps a point with probability (distance/c)^γ, so γ = 0 stands for no filter at all.
NATURAL = 0.0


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


@dataclass(frozen=True)
class Known:
    """What a problem declares of its distribution at one γ. NaN is not known."""

    bayes_risk: float = np.nan
    true_exponent: float = np.nan
    theoretical_slope: float = np.nan  # of the excess risk, in place of Theorem 3's


class ClassificationProblem(Problem):
    """Keys of every kind of problem."""

    kinds_package = "relurates.problems.kinds"
    # Whether distances to the boundary are `exact`, or a `proxy`.
    distance_kind: ClassVar[str] = "exact"

    gammas: Axis[Gamma]
    """Margin exponents γ. `natural` applies no filter, and sets the width by the measured exponent."""
    sizes: Axis[Annotated[Whole, Field(ge=1, le=10**9)]]
    """Training sizes n."""
    seeds: Annotated[Whole, Field(ge=1, le=10_000)] = 3
    """Number of repeats. Each has its own data, start and batch order."""
    test_size: Count | None = 400_108
    """Errors are counted on at most this many test points; unset, on all that survive the filter."""

    @property
    def has_lower_bound(self) -> bool:
        """Whether the run should have a figure of it. Planning may ask."""
        return False

    def known(self, gamma: float) -> Known:
        """This may run a user's code, so planning must not ask."""
        return Known()

    def draw_pool(self, data: Any, seed: int, /) -> Pool:
        """One seed's points before the filter, from its files, or from a user's table as it was loaded."""
        raise NotImplementedError(f"{type(self).__name__} has the stage `pool`, and so should define `draw_pool`")

    def filter_distances(self, pool: Pool, folder: Path) -> tuple[np.ndarray, float]:
        """Each point's distance to the boundary, and the filter's c, which by default is the median distance."""
        distance = np.asarray(pool.distance, float)
        return distance, float(np.median(distance[: pool.train]))

    @property
    def stages(self) -> tuple[str, ...]:
        return "pool", "filter"

    @property
    def data_figures(self) -> tuple[str, ...]:
        """Those of the margin paper's figures of the data that apply."""
        return "fig1_points", "fig5_filter"

    def load_filter(self, folder: Path, seed: int) -> np.ndarray:
        """The records of `draw_filter`."""
        return np.load(folder / "filter.npy", mmap_mode="r")

    def population(self, folder: Path, seed: int, gamma: float) -> ClassifiedPopulation:
        return FilteredPopulation(self, folder, seed, gamma)

    def workload(self, facts: Facts, size: int, gamma: float) -> Workload:
        """From the facts `dim` and `rows`, which is about how many points a pool has."""
        return Workload(
            size=size,
            dim=facts["dim"],
            live_inputs=facts["dim"],
            test_points=self.counted_points(facts) + facts["rows"] // 2,
            pool_bytes=facts["rows"] * (30 + 4 * facts["dim"]),
            margin_exponent=gamma or NATURAL_EXPONENT,
        )

    def counted_points(self, facts: Facts) -> int:
        """About how many test points errors are counted on."""
        surviving = facts["rows"] // 2
        return min(self.test_size or surviving, surviving)

    def class_names(self) -> tuple[Any, Any]:
        """For the legends of figures."""
        return 0, 1

    def section(self, x: np.ndarray) -> dict[str, np.ndarray]:
        """Two named coordinates of the points x (n, d) that show the boundary, for figures."""
        if x.shape[1] == 1:
            return {"$x_1$": x[:, 0], "point": np.arange(len(x))}
        return {"$x_1$": x[:, 0], "$x_2$": x[:, 1]}
