"""One run of the workflow: its studies, their cells, and where it writes."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import IO

from relurates.run.config import STUDIES, Config
from relurates.run.look import ASIDE, must_look_aside
from relurates.run.occupancy import check_report_is_own, occupy
from relurates.run.request import Request
from relurates.studies.study import Study
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.resources import Device
from relurates.sweep.source import Source


class Run:
    """`read_request` is called only once the rules are read, since Snakemake knows nothing of the command before.

    A job or a cluster node is not the planner, and takes its batch from the planner's file. Any of the `studies` can be
    asked for. Unset, the output `folder` is that of the config.
    """

    def __init__(
        self,
        config: Config,
        read_request: Callable[[], Request],
        is_planner: bool = True,
        studies: Iterable[str] = STUDIES,
        folder: Path | None = None,
    ) -> None:
        self.config = config
        self.read_request = read_request
        self.name = datetime.now().strftime("%Y%m%d-%H%M%S-%f") if is_planner else None
        self.lock: IO | None = None
        self.studies: dict[str, Study] = {name: config.study(name) for name in studies}
        self.folder = folder or config.results
        places = Places(results=config.results, output=self.folder)
        self.cells: dict[str, list[Cell]] = {name: study.cells(places) for name, study in self.studies.items()}

    def as_look(self, locked: Iterable[str]) -> Run:
        """In another folder, if it would disturb its own. `locked` are the files that other runs have claimed."""
        if must_look_aside(self.folder, self.cells, locked):
            return Run(self.config, self.read_request, bool(self.name), folder=self.folder / ASIDE)
        return self

    @cached_property
    def request(self) -> Request:
        return self.read_request()

    def begin(self) -> None:
        """Check the results folder and mark it as in use, if this process is going to write there."""
        if self.request.executes and not self.lock:
            check_report_is_own(self.folder)
            self.lock = occupy(self.folder)
            for source in self.sources():
                source.keep_facts()

    def sources(self, study: str | None = None) -> list[Source]:
        """The problems of one study, or of all."""
        return [source for source in self.all_sources if study in (None, source.study)]

    @cached_property
    def all_sources(self) -> list[Source]:
        return list(dict.fromkeys(cell.source for cells in self.cells.values() for cell in cells if cell.source))

    @cached_property
    def versions(self) -> dict[str, str]:
        """See `Study.versions`."""
        own = [study.versions(self.cells[name]) for name, study in self.studies.items()]
        return {key: version for versions in own for key, version in versions.items()}

    @property
    def device(self) -> Device:
        """That of the config. Unset, it follows a request that names a card or none, and then the place."""
        wants_card = self.request.on_cluster if self.request.wants_card is None else self.request.wants_card
        return self.config.resources.device or ("gpu" if wants_card else "cpu")

    def machine(self, study: str | None = None) -> Machine:
        """For a study's cells, or else for jobs that use no card."""
        device = self.device if study and self.studies[study].uses_gpu else "cpu"
        make = Machine.remote if self.request.on_cluster else Machine.local
        return make(self.config.resources, self.request.jobs, device)
