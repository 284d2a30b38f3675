"""The approximation study's settings and cells."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from relurates.base.settings import Axis, Count, Positive, Section, Whole
from relurates.studies.approximation.claims import CURVE, curves
from relurates.studies.approximation.cost import estimate
from relurates.studies.study import Study
from relurates.sweep.cell import Cell
from relurates.sweep.measuring import Measurement, MeasuringCell
from relurates.sweep.places import Places
from relurates.theory import limits
from relurates.theory.slopes import critical_smoothness

Dims = Axis[Annotated[Whole, Field(ge=1, le=limits.MAX_DIM)]]
Powers = Axis[Annotated[Whole, Field(ge=0, le=limits.MAX_POWER)]]


class Smoothing(Section):
    """Theorem 2.1: error and norm against the degree m. Above d = 2 the targets are radial."""

    dims: Dims = [1, 2, 3]
    """Dimensions d."""
    degrees: Axis[Count] = [16, 32, 64, 128, 256]
    """Degrees m, for d = 1 and for radial targets."""
    planar_degrees: Axis[Count] = [8, 16, 32, 64]
    """Degrees m for d = 2, whose cost grows as m³."""
    beyond_critical: list[Annotated[float, Field(ge=0, le=5)]] = [0, 0.75]
    """More values of α, as distances above the critical (d + 2k + 1)/2."""

    def degrees_for(self, dim: int) -> list[int]:
        return self.planar_degrees if dim == 2 else self.degrees


class Compression(Section):
    """Lemma 2.3 and Proposition 2.2: a target of variation norm 1 with fewer neurons."""

    dims: Dims = [1, 2]
    """Dimensions d."""
    widths: Axis[Count] = [64, 128, 256, 512, 1024]
    """Neurons N."""
    target_width: Annotated[Whole, Field(ge=64, le=2**20)] = 16384
    """Neurons of the target, which stands in for an integral. At least 8 times the largest N."""


class Holder(Section):
    """Corollary 2.4: a Hölder target with N neurons."""

    dims: Dims = [1, 2]
    """Dimensions d."""
    widths: Axis[Count] = [128, 512, 2048, 8192]
    """Most neurons N; the quadrature rule may use fewer."""


class Deep(Section):
    """Corollary 4.5: the same networks for k = 1, made deep."""

    dims: Dims = [1, 2]
    """Dimensions d."""
    widths: Axis[Annotated[Whole, Field(ge=1, le=4096)]] = [128, 256, 512, 1024, 2048]
    """Widths W."""
    depth: Annotated[Whole, Field(ge=1, le=8)] = 2
    """Hidden layers L."""


class Convolutional(Section):
    """Corollary 4.9: the same networks for k = 1, compiled into CNNs."""

    dims: Dims = [1, 2]
    """Dimensions d."""
    widths: Axis[Count] = [32, 72, 128, 288, 512]
    """Neurons N before compilation; the depth is ⌊Nd/(s − 1)⌋ + 1."""
    filter_length: Annotated[Whole, Field(ge=2, le=64)] = 8
    """The paper's s: a filter has s + 1 taps."""


class Approximation(Study):
    """Sup errors of the ReLU^k paper's constructions."""

    name = "approximation"
    question = "How fast does the sup error of the explicit ReLU^k, deep and convolutional networks fall?"
    cell_rule = "approximate"
    columns = [
        *CURVE,
        *["seed", "error", "degree", "width", "depth", "norm", "theory"],
        *["status", "seconds", "reason", "device", "path"],
    ]

    powers: Powers = [0, 1, 2, 3]
    """Powers k of the activation."""
    alphas: Axis[Annotated[Positive, Field(le=20)]] = [0.5, 1.5]
    """Hölder smoothness α of the targets. Corollaries 4.5 and 4.9 need one below (d + 3)/2."""
    seeds: Annotated[Whole, Field(ge=1, le=1000)] = 3
    """Random targets for each curve."""
    points: Annotated[Whole, Field(ge=100, le=10**5)] = 2048
    """Fresh points over which the largest error is taken."""
    smoothing: Smoothing = Smoothing()
    """Theorem 2.1."""
    compression: Compression = Compression()
    """Lemma 2.3."""
    holder: Holder = Holder()
    """Corollary 2.4."""
    deep: Deep = Deep()
    """Corollary 4.5."""
    cnn: Convolutional = Convolutional()
    """Corollary 4.9."""

    def cells(self, places: Places) -> list[Cell]:
        """A cell is one random target, approximated at every size."""
        cells: list[Cell] = []
        for part, dim, powers, arguments in self.grids():
            measurement = Measurement(
                name=part,
                function=f"relurates.studies.approximation.measurements:{part}",
                arguments=arguments | {"points": self.points},
                cells_folder=f"{places.results}/{self.name}/cells",
            )
            for power in powers:
                for alpha, seed in product(self.alphas_for(part, dim, power), range(self.seeds)):
                    parameters = {"dim": dim, "k": power, "alpha": alpha, "seed": seed}
                    cost = estimate(part, dim, power, alpha, measurement.arguments)
                    cells.append(MeasuringCell(measurement, parameters, curves(part, dim, power, alpha), cost))
        return cells

    def grids(self) -> Iterator[tuple[str, int, list[int], dict[str, Any]]]:
        """Each part and dimension, with its powers k and the arguments of its function."""
        target = {"target_width": self.compression.target_width}
        for dim in self.smoothing.dims:
            yield "smoothing", dim, self.powers, {"degrees": self.smoothing.degrees_for(dim)}
        for dim in self.compression.dims:
            yield "compression", dim, self.powers, target | {"widths": self.compression.widths}
        for dim in self.holder.dims:
            yield "holder", dim, self.powers, {"widths": self.holder.widths}
        for dim in self.deep.dims:
            yield "deep", dim, [1], target | {"widths": self.deep.widths, "depth": self.deep.depth}
        for dim in self.cnn.dims:
            yield "cnn", dim, [1], target | {"widths": self.cnn.widths, "filter_length": self.cnn.filter_length}

    def alphas_for(self, part: str, dim: int, power: int) -> list[float | None]:
        """The smoothness of each target. None is a target of variation norm 1."""
        critical = critical_smoothness(dim, power)
        match part:
            case "smoothing":
                return [*sorted({*self.alphas, *(critical + extra for extra in self.smoothing.beyond_critical)})]
            case "compression":
                return [None]
            case "holder":
                return [*self.alphas]
        return [*(alpha for alpha in self.alphas if alpha < critical), None]

    @model_validator(mode="after")
    def within_limits(self) -> Self:
        for dim in self.smoothing.dims:
            with limits.for_key("smoothing"):
                limits.check_degree(dim, self.smoothing.degrees_for(dim)[-1])
        for key in ("compression", "holder", "deep", "cnn"):
            section = getattr(self, key)
            with limits.for_key(f"{key}.widths"):
                for dim in section.dims:
                    self.check_widths(key, dim, section.widths[0], section.widths[-1])
        return self

    def check_widths(self, key: str, dim: int, least: int, most: int) -> None:
        if key != "holder":
            for power in self.powers if key == "compression" else [1]:
                limits.check_compression(dim, power, least)
            if 8 * most > self.compression.target_width:
                raise ValueError(f"N = {most} needs a compression.target_width of at least {8 * most}")
        if key != "compression":
            for width in (least, most):
                limits.check_degree(dim, limits.degree_for(width, dim))
        if key == "cnn":
            limits.least_depth(most, dim, self.cnn.filter_length)
        if key in ("deep", "cnn") and self.alphas[0] >= critical_smoothness(dim):
            raise ValueError(f"in d = {dim} the corollary needs one of `alphas` below {critical_smoothness(dim)}")
