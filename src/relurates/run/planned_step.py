"""A step as one run has planned it: whether it is up to date, and the work of its job."""

import pkgutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from relurates.base.digests import digest, file_digest
from relurates.base.files import atomic, wait_for_files, write_text
from relurates.base.fingerprint import Fingerprint
from relurates.base.imports import importing
from relurates.plots.settings import Figures
from relurates.studies.step import Step
from relurates.sweep.cell import Cell
from relurates.sweep.stamps import Stamp, read_stamp, stamp_file, write_stamp
from relurates.sweep.store import current_record, read_record


@dataclass(frozen=True)
class Gathering:
    """The cells that a study's first step reads."""

    cells: list[Cell]
    columns: list[str]
    is_look: bool  # which takes the cells as they are


@dataclass(frozen=True)
class PlannedStep:
    step: Step
    folder: Path
    reads: dict[str, str]  # with those of `step.may_read` that are part of the run
    code: Fingerprint
    config: dict[str, str] = field(default_factory=dict)  # see `Stamp`
    receipts: list[str] = field(default_factory=list)  # of the jobs that make its cells or its data
    latency_seconds: float = 0  # that their files may take to show
    follows_cells: bool = False
    gathering: Gathering | None = None
    figures: Figures | None = None  # for a step that draws

    @property
    def inputs(self) -> list[str]:
        """The outputs of other steps that it reads."""
        return [f"{self.folder}/{path}" for path in [*self.reads.values(), *self.step.follows]]

    def version(self) -> str:
        cells = self.gathering.cells if self.gathering else []
        grid = [(cell.path, cell.parameters, cell.model and Path(cell.model).exists()) for cell in cells]
        is_look = self.gathering and self.gathering.is_look
        shown = [cell.path if not is_look or current_record(cell) else None for cell in cells]
        contents = [path and file_digest(path) for path in [*self.inputs, *shown]]
        return digest(
            self.code.value, self.step.settings, self.step.paths, self.reads, grid, contents, repr(self.figures)
        )

    def output_sums(self) -> list[str | None]:
        return [file_digest(self.folder / path) for path in self.step.paths]

    def is_up_to_date(self) -> bool:
        stamp = read_stamp(self.folder, self.step.name)
        if stamp is None or stamp.version != self.version() or stamp.sha256 != self.output_sums():
            return False
        return all(stamp.config.get(path) == self.config.get(path) for path in self.step.paths)

    def run(self) -> None:
        if self.figures:
            with importing("scipy.stats", "scipy.cluster", "statsmodels"):  # half of seaborn's import, and unused
                from relurates.plots.style import set_style

            set_style(self.figures)
        with importing():
            from relurates.base.csv_files import read_csv

            function = pkgutil.resolve_name(self.step.function)
        self.code.verify()
        stamp_file(self.folder, self.step.name).unlink(missing_ok=True)
        self.wait_for_inputs()
        version = self.version()

        tables = {argument: read_csv(self.folder / path) for argument, path in self.reads.items()}
        for name, value in function(**tables, **self.gather(), **self.step.arguments):
            self.save(name, value)
        for output in self.step.replaces:
            if output.path not in self.step.paths:
                (self.folder / output.path).unlink(missing_ok=True)

        made = time.time() if self.follows_cells else None
        stamp = Stamp(version, self.step.paths, self.config, made, self.receipts, self.output_sums())
        write_stamp(stamp, self.folder, self.step.name)

    def wait_for_inputs(self) -> None:
        wait_for_files([file.path for file in self.step.prepared], self.latency_seconds)
        if self.gathering and not self.gathering.is_look:
            wait_for_files([cell.path for cell in self.gathering.cells], self.latency_seconds, read_record)

    def gather(self) -> dict[str, Any]:
        """The function's `cells`, if it takes them."""
        from relurates.sweep.gather import gather

        if not self.gathering:
            return {}
        cells, environments = gather(self.gathering.cells, self.gathering.columns, self.gathering.is_look)
        self.save("environments.csv", environments)
        for source in {cell.source for cell in self.gathering.cells if cell.source}:
            source.note_hashes()
        return {"cells": cells}

    def save(self, name: str, value: Any) -> None:
        """Write a data frame, a text or a figure to each of the step's files that has this name or stem."""
        from relurates.base.csv_files import write_csv

        for path in (self.folder / path for path in self.step.paths):
            if name not in (path.name, path.stem):
                continue
            if path.suffix == ".csv":
                write_csv(value, path)
            elif isinstance(value, str):
                write_text(value, path)
            else:
                with atomic(path) as scratch:
                    value.savefig(scratch, dpi=250)
                value.set_layout_engine("none")  # the layout is settled, and is most of a drawing's time
