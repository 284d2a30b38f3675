"""Time each stage of the workflow at its usual size and at ten times that, each in a process of its own.

python benchmarks/stages.py [STAGE...]
"""

from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import yaml
from common import ROOT, grid, read_config, timed, workflow
from scaling import Cases, Work, main

import relurates
from relurates.functions import points, targets
from relurates.problems.data_file import DataFile
from relurates.problems.kinds.mnist import Mnist
from relurates.problems.kinds.sphere import Sphere
from relurates.problems.kinds.table import Table, TableProxy

GRID = {"gammas": 1, "sizes": 1}
RNG = np.random.default_rng(0)
ZERO = {"risk": 0, "risk_limit": 1e-3}


def sphere(size: int) -> Sphere:
    return Sphere(kind="sphere", dim=50, train_pool=size // 4, test_pool=3 * size // 4, **GRID)


def sphere_data(size: int, folder: Path) -> Work:
    return partial(sphere(size).population, folder, 0, 5)


def digits(size: int, folder: Path) -> Work:
    with np.load(ROOT / "resources/mnist01.npz") as bundled:
        np.savez(folder / "digits.npz", **{key: np.repeat(bundled[key], size // 14_780, axis=0) for key in bundled})
    return partial(Mnist(**GRID).draw_pool, [DataFile.read(folder / "digits.npz", "path")], 0)


def proxy(size: int, folder: Path) -> Work:
    from relurates.problems.phi0 import proxy_distance
    from relurates.problems.pool import Pool
    from relurates.training.device import claim

    claim(gpu=False)
    x = RNG.random((size, 50), np.float32)
    return partial(proxy_distance, Pool(x, x[:, 0] > 0.5, None, size * 6 // 10), TableProxy(), 0)


def table(size: int, folder: Path) -> Work:
    names = [*map(str, range(50)), "label"]
    with pyarrow.csv.CSVWriter(folder / "table.csv", pa.schema(dict.fromkeys(names, pa.float64()))) as writer:
        for _ in range(size // 10_000):
            writer.write(pa.table([*RNG.normal(size=(50, 10_000)), RNG.integers(2, size=10_000) * 1.0], names))
    problem = Table(kind="table", path=folder / "table.csv", label="label")
    return lambda: problem.draw_pool(problem.read_table(), 0)


def regressor(name: str, size: int, folder: Path) -> Work:
    x = points.ball_points(size, 3, RNG)
    y = targets.Weierstrass.draw(3, 0.5, RNG)(x) + 0.1 * RNG.normal(size=size)
    scale = {"Shallow": 2.0, "NormConstrained": 3.0, "Convolutional": 1.5}[name]
    return partial(getattr(relurates, f"{name}Regressor")(0.5, norm_scale=scale, standardise=False).fit, x, y)


def paper_config(size: int, folder: Path, grown: str = "mnist") -> Path:
    """The paper's grid, with as many seeds of one problem as make `size` cells."""
    config = yaml.safe_load((ROOT / "config/paper.yaml").read_text())
    config["margin"]["run"] = list(dict.fromkeys(["sphere3", "sphere50", grown]))
    seeds = size // 150 - len(config["margin"]["run"]) + 1
    problems = config["margin"]["problems"]
    problems[grown] = problems[grown] | {"seeds": seeds}  # a copy, since the spheres share one mapping
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return folder / "config.yaml"


@mock.patch("os.fsync", int)  # these files need not survive a crash
def fill(size: int, folder: Path, grown: str = "mnist") -> list:
    """Result files with made-up risks, which take as long to read as real ones."""
    from relurates.sweep.store import write_result

    cells = grid(read_config(paper_config(size, folder, grown), folder))
    for cell in cells:
        risks = {"risk": RNG.lognormal() / cell.size, "train_error": 0, "test_errors": 1, "test_size": 4837}
        write_result(cell, {"status": "converged"} | (risks if RNG.random() < 0.9 else risks | ZERO), "none")
    return cells


def command(arguments: list[str], size: int, folder: Path) -> Work:
    return partial(timed, workflow(paper_config(size, folder), folder, *arguments))


def rerun(size: int, folder: Path) -> Work:
    """On spheres, whose cells.csv needs no prepared data. MNIST's holds Φ0's error."""
    fill(size, folder, "sphere3")
    run = partial(timed, workflow(folder / "config.yaml", folder, f"{folder}/margin/cells.csv"))
    run()
    return run


def aggregation(size: int, folder: Path) -> Work:
    from relurates.base.csv_files import write_csv
    from relurates.studies.margin import tables
    from relurates.studies.margin.study import Margin
    from relurates.sweep.gather import gather

    cells = fill(size, folder)

    def work() -> dict[str, pd.DataFrame]:
        rows, environments = gather(cells, Margin.columns)
        made = dict(tables.cell_tables(rows, {"yardsticks": [], "facts": {}}, [])) | {"environments.csv": environments}
        measured = dict.fromkeys(
            ["margin_exponent", "margin_exponent_low", "margin_exponent_high", "fitted_within", "proxy_error"], 1
        )
        margins = rows[["problem", "dim", "gamma"]].drop_duplicates().assign(kind="mnist", distance="exact", **measured)
        analysis = read_config(folder / "config.yaml", folder).margin.analysis
        made |= tables.rate_tables(made["cells.csv"], made["yardsticks.csv"], margins, [], analysis)
        for name, table in made.items():
            if name.endswith(".csv"):
                write_csv(table, folder / "margin" / name)
        return made

    return work


def figure_7(size: int, folder: Path) -> Work:
    from relurates.studies.margin import figure_7 as drawing

    made = aggregation(size, folder)()

    def work() -> None:
        figure = next(drawing.figure_7(made["cells.csv"], made["rates.csv"]))[1]
        for ending in ("png", "pdf"):
            figure.savefig(folder / f"margin/fig7_risk.{ending}", dpi=250)
            figure.set_layout_engine("none")

    return work


def report(size: int, folder: Path) -> Work:
    from relurates.run.page import write

    figure_7(size, folder)()
    config = read_config(folder / "config.yaml", folder).model_copy(update={"studies": ["margin"]})
    return lambda: list(write(config, folder, list(folder.glob("margin/*.*"))))


STAGES: Cases = {
    "a sphere's pool and filter": (2_650_000, "points", sphere_data),
    "MNIST split and SMOTE": (14_780, "images", digits),
    "Φ0 and proxy distance": (100_000, "rows of 50", proxy),
    "reading a CSV table": (100_000, "rows of 50", table),
    "build_classifier": (
        200,
        "neurons",
        lambda n, _: partial(relurates.build_classifier, relurates.sphere_cover(3), n, 1),
    ),
    "approximate": (
        8192,
        "neurons",
        lambda n, _: partial(relurates.approximate, targets.Weierstrass.draw(2, 1.5, RNG), 2, n),
    ),
    "compress": (
        1024,
        "neurons",
        lambda n, _: partial(relurates.compress, targets.variation_target(2, 1, RNG, 16 * n), n),
    ),
    "compile_cnn": (
        100,
        "neurons, d = 2",
        lambda n, _: partial(relurates.compile_cnn, targets.variation_target(2, 1, RNG, n)),
    ),
    "shallow fit": (1638, "points, d = 3", partial(regressor, "Shallow")),
    "norm-constrained fit": (1638, "points, d = 3", partial(regressor, "NormConstrained")),
    "CNN fit": (1638, "points, d = 3", partial(regressor, "Convolutional")),
    "tables": (8700, "cells", aggregation),
    "Figure 7": (8700, "cells", figure_7),
    "report": (8700, "cells", report),
    "plan": (8700, "cells", partial(command, ["plan"])),
    "dry run": (8700, "cells", partial(command, ["--dry-run"])),
    "rerun with nothing to do": (8700, "cells", rerun),
}


if __name__ == "__main__":
    main(STAGES, "stage")
