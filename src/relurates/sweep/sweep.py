"""Decide which of a study's cells a run computes, and in which jobs."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from relurates.base.errors import ChangedError
from relurates.base.files import read_json, written
from relurates.sweep.batch import Batch
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.packing import pack
from relurates.sweep.store import is_finished

# A batch as JSON: its `workers`, and its `stacks`, each as its cells' paths with the times of the files they replace.
Assignment = dict[str, Any]


@dataclass
class Sweep:
    """A study's cells, and the jobs that compute the unfinished ones.

    A batch's only declared output is a receipt. A workflow engine deletes a failed job's outputs, and the cells
    that it had finished must survive.
    """

    folder: Path  # of the batches' files
    cells: list[Cell]
    machine: Machine
    # A name that no earlier run has used. None in a job, which reads its batch from the run's file.
    run_name: str | None = None
    is_forced: Callable[[Cell], bool] = lambda cell: False
    is_look: bool = False
    asked_for: frozenset[str] = frozenset()  # paths of cells

    @cached_property
    def by_path(self) -> dict[str, Cell]:
        """Variants with equal settings share their cells."""
        return {cell.path: cell for cell in self.cells}

    @cached_property
    def pending(self) -> dict[str, Cell]:
        cells = self.by_path.values()
        return {cell.path: cell for cell in cells if self.is_forced(cell) or not is_finished(cell, self.machine)}

    @cached_property
    def singles(self) -> list[str]:
        """The paths of the pending cells that get a job to themselves."""
        if self.is_look:
            return []
        return [path for path in self.pending if path in self.asked_for or not self.machine.limits.job_minutes]

    @cached_property
    def batches(self) -> dict[str, Batch]:
        """Of the other pending cells."""
        singles = set(self.singles)
        cells = [] if self.is_look else [cell for path, cell in self.pending.items() if path not in singles]
        return {f"{self.run_name}-{number}": batch for number, batch in enumerate(pack(cells, self.machine), 1)}

    @cached_property
    def jobs(self) -> list[Batch]:
        return [*self.batches.values(), *map(self.single, self.singles)]

    @cached_property
    def assignments(self) -> dict[str, Assignment]:
        """The contents of the run's file."""
        return {
            name: {
                "workers": batch.workers,
                "stacks": [{cell.path: written(cell.path) for cell in stack} for stack in batch.stacks],
            }
            for name, batch in self.batches.items()
        }

    def assignments_file(self, batch_name: str) -> str:
        return f"{self.folder}/{batch_name.rpartition('-')[0]}.json"

    def assignment(self, batch_name: str) -> Assignment:
        return read_json(self.assignments_file(batch_name))[batch_name]

    def replaced(self, batch_name: str) -> dict[str, int]:
        return {path: time for stack in self.assignment(batch_name)["stacks"] for path, time in stack.items()}

    def receipt(self, batch_name: str) -> str:
        """Under a GPU, the batches for CPUs are another rule's, which its ending tells apart."""
        is_aside = self.machine.gpu and not self.batch(batch_name).machine.gpu
        return f"{self.folder}/{batch_name}{'.cpu' if is_aside else ''}.done.json"

    def batch(self, name: str) -> Batch:
        if self.run_name:
            return self.batches[name]
        assignment = self.assignment(name)
        stacks = [[self.cell(path) for path in stack] for stack in assignment["stacks"]]
        return Batch(stacks[0][0].placed(self.machine), stacks, assignment["workers"])

    def single(self, path: str) -> Batch:
        cell = self.cell(path)
        return Batch(cell.placed(self.machine), [[cell]])

    def cell(self, path: str) -> Cell:
        if path not in self.by_path:
            raise ChangedError(
                f"{path} is not a cell of this config, its files and this code. If the run had begun, one of them has "
                "changed since it was planned: run the same command again."
            )
        return self.by_path[path]
