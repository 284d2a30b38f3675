"""A stored cell's sample and its test of a predictor, for a notebook."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from relurates.base.digests import digest
from relurates.base.errors import InputError
from relurates.problems.classification import ClassificationProblem
from relurates.problems.curve_table import CurveTable
from relurates.problems.kinds.pyramids import Pyramids
from relurates.problems.problem import Population, Predictor, Sample
from relurates.problems.target import Target
from relurates.sweep.store import read_record


@dataclass(frozen=True)
class OpenCell:
    """The training data `x` (n, d) and `y` (n,) that every learner of a cell gets."""

    population: Population
    sample: Sample

    @property
    def x(self) -> np.ndarray:
        return self.sample.x

    @property
    def y(self) -> np.ndarray:
        return self.sample.y

    @property
    def rows(self) -> np.ndarray | None:
        """For a table of the curve study, which rows of `load_table` the sample is."""
        return self.sample.rows

    def evaluate(self, predict: Predictor) -> dict[str, Any]:
        """The `risk` and the other measurements of a function of points, such as an estimator's `predict`."""
        return self.population.measure(lambda x: np.asarray(predict(x)), self.sample)


def open_cell(path: str | Path) -> OpenCell:
    """A stored cell's training data and its test.

    Args:
        path: The cell's file, as the `path` column of cells.csv gives it. Its prepared data must be there.

    Returns:
        The sample as `x` and `y`, and `evaluate`, which tests any predictor as the cell was tested.
    """
    record = read_record(str(path))
    if not record or "n" not in record["cell"]:
        raise InputError(f"{path} is not the file of a learning curve's cell")
    cell = record["cell"]
    settings = record["settings"]
    study, _, name = Path(path).absolute().parts[-5:-2]
    if settings.get("data", {}).get("makes_margin"):
        raise InputError(f"{path}: its boundary file draws the points for each γ, and they are not stored")
    if "data" not in settings and study == "margin":
        keys = {key: settings[key] for key in Pyramids.testing_keys}
        pyramids = Pyramids(gammas=[cell["gamma"]], sizes=[cell["n"]], **keys)
        population: Population = pyramids.population(Path(), cell["seed"], cell["gamma"])
        return OpenCell(population, population.sample(cell["n"]))
    if "data" not in settings:
        keys = {key: settings[key] for key in ("noise", "target_seed", "test_size")}
        target = Target(target=cell["target"], dim=cell["dim"], alpha=cell["alpha"], power=cell["k"], **keys)
        population = target.population(Path(), cell["seed"], 0)
        return OpenCell(population, population.sample(cell["n"]))

    folder = Path(path).absolute().parents[3] / "data" / name / digest(settings["data"]) / f"seed{cell['seed']}"
    kind = ClassificationProblem.kinds()[settings["data"]["kind"]] if study == "margin" else CurveTable
    keys = {key: value for key, value in (settings["data"] | settings).items() if key in kind.model_fields}
    if study == "curve":
        keys["measure"] = record["result"].get("measure", cell["measure"])
    elif study == "regression":  # a table of release 0.2.0
        keys |= {"measure": "mse", "split": "random"}
    problem = kind.model_construct(**keys)
    if not all((folder / file).exists() for file in problem.stage_files.values()):
        raise InputError(f"the cell's data is not in {folder}. Run its config with `--forcerun pool --until filter`.")
    population = problem.population(folder, cell["seed"], cell.get("gamma", 0))
    return OpenCell(population, population.sample(cell["n"]))
