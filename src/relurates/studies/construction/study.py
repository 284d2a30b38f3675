"""The construction study's settings and cells."""

from itertools import product
from typing import Annotated

from pydantic import Field

from relurates.base.settings import Axis, Whole
from relurates.learners.cost import Cost
from relurates.studies.construction.claims import METHODS, curve_of
from relurates.studies.study import Study
from relurates.sweep.cell import Cell
from relurates.sweep.measuring import Measurement, MeasuringCell
from relurates.sweep.places import Places

CURVE = ["claim", "method", "dim", "gamma"]
PACKAGE = "relurates.studies.construction"


class Construction(Study):
    """The error of Theorem 2's classifier against its width, on the `horizon` problem."""

    name = "construction"
    question = "How fast does the error of the explicit three-layer classifier fall with its width?"
    cell_rule = "construct"
    cell_bytes = 24_576
    columns = [
        *CURVE,
        *["width", "seed", "error", "error_se", "horizon_error", "ramp", "barron_constant"],
        *["bound", "printed_bound", "theory", "status", "seconds", "reason", "device", "path"],
    ]

    dims: Axis[Annotated[Whole, Field(ge=2, le=500)]] = [3, 10, 50]
    """Input dimensions d."""
    gammas: Axis[Annotated[float, Field(gt=0, le=20)]] = [0.5, 1, 2, 5]
    """Margin exponents γ."""
    widths: Axis[Annotated[Whole, Field(ge=1, le=2**17)]] = [256, 512, 1024, 2048, 4096, 8192, 16384]
    """Neurons N of the horizon's approximant."""
    seeds: Annotated[Whole, Field(ge=1, le=1000)] = 16
    """Random draws of each approximant."""
    points: Annotated[Whole, Field(ge=100, le=10**5)] = 1024
    """Fresh points x′ over which the error is averaged."""

    def cells(self, places: Places) -> list[Cell]:
        """A cell is one seed's networks of every width in one dimension."""
        measurement = Measurement(
            name="classifier",
            function=f"{PACKAGE}.measurements:measure",
            arguments={"widths": self.widths, "gammas": self.gammas, "points": self.points},
            cells_folder=f"{places.results}/{self.name}/cells",
        )
        curves = [curve_of(method, gamma) for gamma, method in product(self.gammas, METHODS)]
        return [
            MeasuringCell(measurement, {"dim": dim, "seed": seed}, curves, self.cost(dim))
            for dim, seed in product(self.dims, range(self.seeds))
        ]

    def cost(self, dim: int) -> Cost:
        """A rough fit to timings on one core."""
        activations = self.points * sum(self.widths)
        memory = 8 * self.widths[-1] * (4 * dim + 512) + 32 * self.points * dim
        return Cost(memory=memory, cpu_seconds=0.02 + activations * (2.5e-9 + 0.08e-9 * dim))
