"""What a rule's script works with. Its output goes to a log, and only errors reach the console."""

import gc
import logging
import os
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from relurates.base.errors import ChangedError, InputError
from relurates.base.files import send_output_to, wait_for_files
from relurates.run.config import Config, load_config
from relurates.run.data_jobs import as_planned
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.sweep.places import Places
from relurates.sweep.source import Source
from relurates.sweep.stamps import leave_stamp
from relurates.sweep.stopping import STOPPED, STOPPED_STATUS
from relurates.sweep.store import read_record
from relurates.sweep.sweep import Sweep

if TYPE_CHECKING:
    import pandas as pd

console = logging.getLogger("relurates.console")


@dataclass
class Job:
    """A job plans its part of the run again from the config's `values`, and fails if that comes out differently."""

    rule: str
    inputs: Mapping[str, Any]  # those that have a name
    values: Mapping[str, Any]
    folder: Path
    request: Request
    versions: Mapping[str, str]  # as the run was planned
    written: list[Path] = field(default_factory=list)

    @cached_property
    def config(self) -> Config:
        return load_config(self.values)

    @property
    def latency(self) -> float:
        return self.request.latency_seconds

    def run(self, study: str) -> Run:
        return Run(self.config, lambda: self.request, is_planner=False, studies=[study], folder=self.folder)

    def source(self, study: str, problem: str, version: str) -> Source:
        places = Places(self.config.results, self.folder)
        own_study = getattr(self.config, study)
        source = own_study.source(problem, places)
        return as_planned([source, *own_study.encoded_sources(source).values()], problem, version)

    def sweep(self, study: str) -> Sweep:
        run = self.run(study)
        return Sweep(self.folder / study / "batches", run.cells[study], run.machine(study))

    def planned_run(self, study: str, version: str) -> Run:
        run = self.run(study)
        if run.versions[version] != self.versions[version]:
            raise ChangedError("a file or the code has changed since this run was planned. Run the same command again.")
        return run

    def margin_data(self, seeds: int | None = None) -> list[Source]:
        """The margin study's problems, once the data of so many seeds can be read. Unset, that of all."""
        sources = self.planned_run("margin", "margin/margins.csv").sources("margin")
        files = [file for source in sources for file in source.measured_files(seeds)]
        wait_for_files([file.path for file in files], self.latency)
        return sources

    def cells(self, study: str) -> list[Any]:
        """Once their files can be read. A look takes them as they are."""
        cells = self.planned_run(study, study).cells[study]
        if not self.config.partial:
            wait_for_files([cell.path for cell in cells], self.latency, read_record)
        return cells

    def gather(self, study: str, cells: list[Any]) -> pd.DataFrame:
        """The cells' rows. This writes environments.csv."""
        from relurates.run.outputs import save
        from relurates.sweep.gather import gather

        rows, environments = gather(cells, self.config.study(study).columns, self.config.partial)
        self.written += save([("environments.csv", environments)], self.folder / study)
        return rows

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The inputs that are CSV files, by their names."""
        from relurates.base.csv_files import read_csv

        return {name: read_csv(path) for name, path in self.inputs.items() if str(path).endswith(".csv")}

    def save(self, study: str, named: Iterable[tuple[str, Any]]) -> None:
        """Write the rule's outputs into a study's folder."""
        from relurates.run.outputs import save

        follows_cells = bool(self.written or self.tables)
        self.written += save(named, self.folder / study)
        leave_stamp(self.folder, self.rule, self.written, self.versions, follows_cells)

    def draw(self, study: str, figures: Iterable[tuple[str, Any]]) -> None:
        """The same for figures, which the iterator makes only once their style is set."""
        from relurates.plots.style import set_style

        set_style(self.config.figures)
        self.save(study, figures)


@contextmanager
def logged(log: str) -> Iterator[None]:
    """For work that is the whole of this process."""
    log_to(log)
    try:
        yield
    except InputError as error:
        console.error("Error: %s", error)
        sys.exit(1)
    except KeyboardInterrupt:
        console.error(STOPPED)
        sys.exit(STOPPED_STATUS)
    except Exception as error:
        console.error("Error: %s: %s (see %s)", type(error).__name__, error, log)
        traceback.print_exc()
        sys.exit(1)
    logging.getLogger(__name__).info("finished after %.2f s of CPU time", sum(os.times()[:4]))
    gc.freeze()  # or Python would search all that the libraries hold for garbage once more as it exits


def log_to(log: str) -> None:
    terminal = os.fdopen(os.dup(2), "w", encoding="utf-8")
    send_output_to(log)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("relurates").setLevel(logging.INFO)
    handler = logging.StreamHandler(terminal)
    if terminal.isatty():  # erase the progress bar, which is then drawn again below
        handler.setFormatter(logging.Formatter("\r\x1b[K%(message)s"))
    console.addHandler(handler)
