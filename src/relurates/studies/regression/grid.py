"""The cells of the regression study, and what they cost."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any

from relurates import schedules
from relurates.settings.regression import Regression
from relurates.sweep.cell import PROCESS_BYTES, Cell, Cost
from relurates.sweep.fingerprint import code_digest, digest

CURVE = ["model", "layers", "k", "target", "dim", "alpha"]


@dataclass
class RegressionCell(Cell):
    axes: dict[str, Any]
    shared: dict[str, Any]
    path: str

    @property
    def parameters(self) -> dict[str, Any]:
        return self.axes

    @property
    def settings(self) -> dict[str, Any]:
        return self.shared

    @property
    def uses_trainer(self) -> bool:
        return (self.axes["layers"] or 1) > 1

    @property
    def program(self) -> Hashable:
        return (self.axes["dim"], self.axes["layers"]) if self.uses_trainer else self.path

    @cached_property
    def cost(self) -> Cost:
        """Rough fits to timings on one core."""
        model, size, dim, options = self.axes["model"], self.axes["n"], self.axes["dim"], self.shared["estimator"]
        memory = 100 * size * dim
        if model == "kernel_ridge":
            centres = min(1500, 6 * size**0.5)
            seconds, memory = size * centres * (3e-7 + 2e-9 * centres), 50 * size * centres
        elif model == "cnn":
            shape = (options["depth_scale"], options["filter_length"])
            depth = schedules.cnn_shape(size, dim, self.axes["alpha"], *shape)[1]
            seconds = size * depth**2 * options["filter_length"] * 1e-8 * (options["steps"] + 5)
            memory += 500_000 * depth
        elif model == "shallow":
            width = options["width_scale"] * schedules.shallow(size, dim, self.axes["alpha"], self.axes["k"])[0]
            seconds = 2e-6 * size * min(width, 250 * options["effort"])
        else:
            seconds = min(60, 2e-5 * size * 60 ** (dim - 1))
        if self.uses_trainer:
            width = 1.5 * options["width_scale"] * schedules.norm_constrained(size, dim, self.axes["alpha"])[0]
            parameters = (self.axes["layers"] - 1) * width**2
            seconds, memory = seconds + options["steps"] * (1e-4 + 1.5e-8 * parameters), memory + 80 * parameters
        process = PROCESS_BYTES if self.uses_trainer else 300 * 10**6
        return Cost(int(memory), seconds + 0.1, seconds + 0.1, compile_seconds=2 * self.uses_trainer, process=process)


def estimators(settings: Regression, model: str, alpha: float | None) -> Iterator[tuple[int | None, int, dict]]:
    """Each form of a model as (hidden layers, k, its estimator's arguments)."""
    common = settings.model_dump(include={"truncation", "effort"})
    match model:
        case "shallow":
            for power in settings.shallow.powers:
                yield 1, power, common | settings.shallow.scales(alpha) | {"power": power}
        case "norm_constrained":
            for depth in settings.norm_constrained.depths:
                yield depth, 1, common | settings.norm_constrained.model_dump(exclude={"depths"}) | {"depth": depth}
        case "cnn":
            yield None, 1, common | settings.cnn.model_dump()
        case _:
            yield None, 1, {}


def regression_cells(settings: Regression, results: Path) -> list[RegressionCell]:
    common = settings.model_dump(include={"noise", "target_seed", "test_size"})
    common["code"] = code_digest("relurates.studies.regression.experiment")
    cells = []
    for model, (target, alpha) in product(settings.models, settings.classes):
        for layers, power, options in estimators(settings, model, alpha):
            shared = common | {"estimator": options}
            stem = f"{results}/regression/cells/{model}/{digest(shared)}/{target}{alpha or ''}"
            for dim, size, seed in product(settings.dims, settings.sizes, range(settings.seeds)):
                curve = dict(zip(CURVE, (model, layers, power, target, dim, alpha), strict=True))
                axes = curve | {"n": size, "seed": seed}
                cells.append(RegressionCell(axes, shared, f"{stem}_d{dim}_n{size}_seed{seed}.json"))
    return cells
