"""One run of the workflow: its studies, their cells and steps, and where it writes."""

from collections.abc import Callable, Iterable
from datetime import datetime
from functools import cached_property
from typing import IO, Any

from relurates.base.errors import InputError
from relurates.problems.stages import STAGES
from relurates.run.config import NO_TABLES, STUDIES, Config
from relurates.run.contents import page_step
from relurates.run.look import ASIDE, must_look_aside
from relurates.run.occupancy import check_report_is_own, occupy
from relurates.run.request import Request
from relurates.studies.step import Step
from relurates.studies.study import Study
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.places import Places
from relurates.sweep.resources import Device
from relurates.sweep.source import Source


class Run:
    """`read_request` is called only once the rules are read, since Snakemake knows nothing of the command before.

    A cluster node reads the workflow afresh. It is not the planner, and takes its batch from the planner's file.
    `locked` are the files that other runs have claimed. Any of the `studies` can be asked for.
    """

    def __init__(
        self,
        config: Config,
        read_request: Callable[[], Request],
        is_planner: bool = True,
        locked: Iterable[str] = (),
        studies: Iterable[str] = STUDIES,
    ) -> None:
        self.config = config
        self.read_request = read_request
        self.name = datetime.now().strftime("%Y%m%d-%H%M%S-%f") if is_planner else None
        self.lock: IO | None = None
        self.studies: dict[str, Study] = {name: config.study(name) for name in studies}

        self.folder = config.results
        self.cells = self.plan_cells()
        if config.partial and must_look_aside(config.results, self.cells, locked):
            self.folder = config.results / ASIDE
            self.cells = self.plan_cells()

        self.study_steps = {name: study.steps(self.cells[name]) for name, study in self.studies.items()}
        self.steps = {step.name: step for steps in self.study_steps.values() for step in steps}
        shown = [(self.studies[name], self.study_steps[name]) for name in config.chosen_studies]
        self.steps["page"] = page_step(shown, self.shown_settings(), self.folder)

    def plan_cells(self) -> dict[str, list[Cell]]:
        places = Places(results=self.config.results, output=self.folder)
        return {name: study.cells(places) for name, study in self.studies.items()}

    def shown_settings(self) -> dict[str, Any]:
        general = self.config.model_dump(mode="json", include={"results", "resources", "figures"})
        return general | {name: self.studies[name].shown_settings() for name in self.config.chosen_studies}

    @cached_property
    def request(self) -> Request:
        return self.read_request()

    def begin(self) -> None:
        """Check the results folder and mark it as in use, if this process is going to write there."""
        if self.request.executes and not self.lock:
            check_report_is_own(self.folder)
            self.lock = occupy(self.folder)
            for source in self.sources.values():
                source.keep_facts()

    def rule_names(self) -> list[str]:
        cell_rules = []
        for study in self.studies.values():
            cell_rules += [study.cell_rule, study.cpu_rule, study.single_cell_rule]
        return ["download", *STAGES, *cell_rules, *self.steps, *self.studies, "all"]

    @cached_property
    def sources(self) -> dict[tuple[str, str], Source]:
        """Those with data to prepare, by study and name."""
        sources = dict.fromkeys(cell.source for cells in self.cells.values() for cell in cells)
        return {(source.study, source.name): source for source in sources if source and source.problem.stages}

    def study_outputs(self, study: str) -> list[str]:
        if not self.study_steps[study]:
            raise InputError(NO_TABLES)
        return self.outputs(self.study_steps[study])

    def outputs(self, steps: Iterable[Step]) -> list[str]:
        return [f"{self.folder}/{path}" for step in steps for path in step.paths]

    @property
    def device(self) -> Device:
        """That of the config. Unset, it follows a request that names a card or none, and then the place."""
        wants_card = self.request.on_cluster if self.request.wants_card is None else self.request.wants_card
        return self.config.resources.device or ("gpu" if wants_card else "cpu")

    def machine(self, device: Device = "cpu") -> Machine:
        make = Machine.remote if self.request.on_cluster else Machine.local
        return make(self.config.resources, self.request.jobs, device)
