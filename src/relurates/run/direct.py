"""A run without Snakemake: the same cells and steps as its rules, from one process."""

from relurates.run.cell_jobs import CellJobs
from relurates.run.config import Config
from relurates.run.data_jobs import DataJobs
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.run.step_jobs import StepJobs
from relurates.sweep.local_pool import compute_here
from relurates.sweep.store import is_finished


def direct_run(config: Config, cores: int) -> Run:
    """Plan the config's `studies`. This writes nothing."""
    return Run(config, lambda: Request(jobs=cores), studies=config.chosen_studies)


def build(run: Run) -> None:
    """Compute the cells that are missing, and then the tables, figures and report that are out of date."""
    for source in run.sources.values():
        source.keep_facts()
    machine = run.machine()
    for study, cells in run.cells.items():
        pending = {cell.path: cell for cell in cells if not is_finished(cell, machine)}
        compute_here(list(pending.values()), machine, run.folder / "logs" / study / "workers.log")

    step_jobs = StepJobs(run, CellJobs(run, DataJobs(run)))
    for planned in map(step_jobs.planned, run.steps):
        if not planned.is_up_to_date():
            planned.run()
