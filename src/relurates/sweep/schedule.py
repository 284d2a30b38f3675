"""Decide which cells a run trains, and hand them to its jobs."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path

from relurates.errors import InputError
from relurates.sweep.cell import Cell
from relurates.sweep.fingerprint import digest
from relurates.sweep.machine import GB, Machine
from relurates.sweep.packing import Batch, pack
from relurates.sweep.store import read_record, write_json


def is_finished(cell: Cell, machine: Machine) -> bool:
    """Whether the cell's files are whole. A cell skipped under limits that have since been raised is not."""
    record = read_record(cell.path)
    if record is None:
        return False
    result = record["result"]
    if "needs" in result:
        return machine.refusal(**result["needs"]) is not None
    if cell.model and "risk" in result and not zipfile.is_zipfile(cell.model):
        return machine.refusal(**cell.cost.needs) is not None
    return True


def stamp(cell: Cell) -> int | None:
    """Tells the cell's present file from any later one."""
    return Path(cell.path).stat().st_mtime_ns if Path(cell.path).exists() else None


@dataclass
class Sweep:
    """A study's cells and the jobs that train the unfinished ones.

    A job's only declared output is a receipt. A workflow engine deletes a failed job's outputs, and the cells
    that it had finished must survive.
    """

    folder: Path
    cells: list[Cell]
    machine: Machine
    is_forced: Callable[[Cell], bool] = lambda cell: False
    partial: bool = False
    # Cells that the user asked for by path. They get a job of their own.
    named: frozenset[str] = frozenset()
    # True on a cluster node, which reads the workflow afresh and must not pack the cells again.
    in_job: bool = False

    @cached_property
    def by_path(self) -> dict[str, Cell]:
        return {cell.path: cell for cell in self.cells}

    @cached_property
    def pending(self) -> list[Cell]:
        return [c for c in self.by_path.values() if self.is_forced(c) or not is_finished(c, self.machine)]

    @cached_property
    def batches(self) -> dict[str, Batch]:
        """This run's jobs, under names that no earlier run has used."""
        cells = [] if self.partial else [c for c in self.pending if c.path not in self.named]
        run = datetime.now().strftime("%Y%m%d-%H%M%S-%f")
        return {f"{run}-{number}": batch for number, batch in enumerate(pack(cells, self.machine), 1)}

    def table_inputs(self) -> list[str]:
        """What a table of all cells waits for or goes stale by. A folder's time changes with any file in it."""
        folders = {path.rpartition("/")[0] for path in self.by_path}
        named = sorted(self.named & self.by_path.keys())
        receipts = [f"{self.folder}/batches/{name}.done.json" for name in self.batches]
        return [*receipts, *named, *sorted(folder for folder in folders if Path(folder).is_dir())]

    @cached_property
    def table_digest(self) -> str:
        """Changes with the grid, and with anything else that changes the table without training a cell."""
        missing = [cell.path for cell in self.pending] if self.partial else []
        return digest([(cell.path, cell.model, cell.parameters.get("variant")) for cell in self.cells], missing)

    def publish(self) -> None:
        """Write each job's order: its stacks of cells, with the stamps of the files that it replaces."""
        for name, batch in self.batches.items():
            write_json(self.order(name), [{cell.path: stamp(cell) for cell in stack} for stack in batch.stacks])

    def order(self, name: str) -> Path:
        return self.folder / "batches" / f"{name}.json"

    def batch(self, name: str) -> Batch:
        if not self.in_job:
            return self.batches[name]
        stacks = json.loads(self.order(name).read_text())
        return Batch(self.machine, [[self.cell(path) for path in stack] for stack in stacks])

    def single(self, path: str) -> Batch:
        return Batch(self.machine, [[self.cell(path)]])

    def cell(self, path: str) -> Cell:
        if path not in self.by_path:
            raise InputError(
                f"{path} is not a cell of this config and code. The `path` column of cells.csv lists them; if "
                "this is a queued job, something changed after it was submitted."
            )
        return self.by_path[path]

    def totals(self) -> str:
        """The jobs that a run would start now, in words."""
        batches, machine = self.batches.values(), self.machine
        hours = sum(batch.seconds for batch in batches) / 3600
        peak = max((batch.memory for batch in batches), default=0)
        return (
            f"{len(self.pending):,} of {len(self.by_path):,} cells to do in {len(batches):,} jobs: about "
            f"{hours:,.2f} {'GPU' if machine.gpu else 'core'}-hours, and {peak / GB:.2f} GB for the largest job "
            f"under a limit of {machine.memory / GB:.3g} GB."
        )
