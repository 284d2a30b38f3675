"""The curve study without Snakemake: the same cells, tables and figure as its rules, from one process."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from relurates.base.imports import importing
from relurates.run.config import load_config
from relurates.run.config_files import over_default
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.studies.learning.study import describe
from relurates.sweep.local_pool import compute_here
from relurates.sweep.store import is_finished


def direct_run(values: Mapping[str, Any], cores: int) -> Run:
    """Plan the study of a config with these values. This writes nothing."""
    return Run(load_config(over_default(values)), lambda: Request(jobs=cores), studies=["curve"])


def build(run: Run) -> list[Path]:
    """Compute the cells that are missing, and write the report. Returns the study's tables and figures."""
    for source in run.sources():
        source.keep_facts()
        source.embed()
    machine = run.machine()
    pending = {cell.path: cell for cell in run.cells["curve"] if not is_finished(cell, machine)}
    compute_here(list(pending.values()), machine, run.folder / "logs/curve/workers.log")
    shutil.rmtree(run.folder / ".stamps", ignore_errors=True)  # which speak of the files that these replace
    return write_outputs(run)


def write_outputs(run: Run) -> list[Path]:
    with importing():  # only now, so that the workers have started
        from relurates.base.csv_files import read_csv
        from relurates.plots.style import set_style
        from relurates.run import page
        from relurates.run.outputs import save
        from relurates.studies.curve.tables import rate_tables
        from relurates.studies.learning.panels import draw
        from relurates.studies.learning.tables import split_cells
        from relurates.sweep.gather import gather

    study = run.config.curve
    cells = run.cells["curve"]
    folder = run.folder / "curve"
    rows, environments = gather(cells, study.columns)
    files = save([*split_cells(rows, describe(cells)), ("environments.csv", environments)], folder)
    tables = {path.stem: read_csv(path) for path in files}
    files += save(rate_tables(study.analysis, cells=tables["cells"], yardsticks=tables["yardsticks"]), folder)
    set_style(run.config.figures)
    files += save(draw(study.analysis, {}, **tables), folder)
    save(page.write(run.config, run.folder, files), run.folder)
    return files
