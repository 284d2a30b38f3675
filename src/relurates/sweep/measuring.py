"""The cell of an explicit construction: a function that builds networks and yields rows of measurements."""

import pkgutil
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from relurates.base.digests import digest
from relurates.learners.cost import Cost
from relurates.sweep.cell import Cell, Result
from relurates.sweep.machine import Machine
from relurates.sweep.revisions import Part, code_name
from relurates.training.checkpoint import Checkpoint


@dataclass(frozen=True, eq=False)
class Measurement:
    """What the cells of one construction share."""

    name: str
    function: str  # as `module:name`; it takes a cell's parameters and the `arguments`
    arguments: dict[str, Any]
    cells_folder: str

    @cached_property
    def parts(self) -> list[Part]:
        return [Part.of(f"{self.name} construction", self.function)]

    @cached_property
    def settings(self) -> dict[str, Any]:
        return self.arguments | {"code": code_name(self.parts)}

    @cached_property
    def folder(self) -> str:
        return f"{self.cells_folder}/{self.name}/{digest(self.settings)}"


@dataclass(eq=False)
class MeasuringCell(Cell):
    measurement: Measurement
    parameters: dict[str, Any]
    curves: list[dict[str, Any]]  # those that its rows lie on
    estimate: Cost

    def __post_init__(self) -> None:
        name = "_".join(f"{key}{value}" for key, value in self.parameters.items() if value is not None)
        self.path = f"{self.measurement.folder}/{name}.json"

    @property
    def settings(self) -> dict[str, Any]:
        return self.measurement.settings

    @property
    def parts(self) -> list[Part]:
        return self.measurement.parts

    @property
    def cost(self) -> Cost:
        return self.estimate

    @property
    def group(self) -> dict[str, Any]:
        return {"part": self.measurement.name, "d": self.parameters["dim"]}

    def start(self, machine: Machine) -> str:
        pkgutil.resolve_name(self.measurement.function)
        return super().start(machine)

    @classmethod
    def compute(cls, stack: Sequence[Self], checkpoints: Sequence[Checkpoint]) -> Iterator[Result]:
        for cell in stack:
            function = pkgutil.resolve_name(cell.measurement.function)
            started = time.perf_counter()
            rows = list(function(**cell.parameters, **cell.measurement.arguments))
            yield {"status": "measured", "seconds": time.perf_counter() - started, "rows": rows}

    def blank_rows(self) -> list[dict[str, Any]]:
        return self.curves

    def __str__(self) -> str:
        return f"{self.measurement.name} {super().__str__()}"
