"""Work through some cells in this process, so that no fault costs more than the cell in hand."""

import gc
import logging
import resource
import sys
import traceback
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from relurates.base.errors import ChangedError, InputError
from relurates.base.fingerprint import Fingerprint
from relurates.sweep.batch import Batch, Stack
from relurates.sweep.cell import Cell, Result
from relurates.sweep.packing import split
from relurates.sweep.store import current_record, write_result
from relurates.training.checkpoint import Checkpoint, Stop


@dataclass
class Outcome:
    """What some cells have come to, apart from their files."""

    failures: list[str] = field(default_factory=list)
    device: str = ""
    memory: int = 0  # the peak of one process, in bytes

    def add(self, other: Outcome) -> None:
        self.failures += other.failures
        self.device = other.device or self.device
        self.memory = max(self.memory, other.memory)


class Runner:
    """If it `keeps_going`, a cell that raises does not hold up the others. A disk error always ends it at once."""

    def __init__(self, batch: Batch, stop: Stop, keeps_going: bool) -> None:
        self.machine = batch.machine
        self.stacks = batch.stacks
        self.stop = stop
        self.keeps_going = keeps_going
        self.kept: set[str] = set()
        self.device = ""
        self.code = {part.code for stack in batch.stacks for part in stack[0].parts}

    def run(self) -> Outcome:
        for stack in self.stacks:  # all code is loaded first, so that a later edit cannot stop the job
            self.device = stack[0].start(self.machine)
        self.check_code()
        failures = [failure for stack in self.stacks for failure in self.attempt(stack)]
        return Outcome(failures, self.device, peak_memory())

    def attempt(self, stack: Stack) -> list[str]:
        """Returns a line for each cell that failed."""
        if self.stop.is_requested:
            raise KeyboardInterrupt
        try:
            self.run_stack(stack)
        except ChangedError:
            raise
        except Exception as error:
            traceback.print_exc()
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            if not self.keeps_going:
                raise InputError(f"fitting {stack[0]} failed: {cause}") from error
            if isinstance(error, OSError):
                raise
            return [f"{cell}: {cause}" for cell in stack if cell.path not in self.kept]
        return []

    def run_stack(self, stack: Stack) -> None:
        admitted = []
        for cell in stack:
            if skipped := cell.skipped(self.machine):
                self.keep(cell, skipped)
            else:
                admitted.append(cell)
        if admitted:
            self.compute(admitted)

    def compute(self, stack: Stack) -> None:
        """A stack that runs out of memory is halved. Its cells resume from their own checkpoints."""
        interval = 60 * self.machine.limits.checkpoint_minutes
        checkpoints = [Checkpoint(checkpoint_path(cell), interval, self.stop) for cell in stack]
        left = list(stack)
        try:
            for cell, result in zip(stack, stack[0].compute(stack, checkpoints), strict=True):
                self.keep(cell, result)
                left.remove(cell)
        except MemoryError:
            if len(stack) == 1:
                raise
            logging.getLogger(__name__).info("a stack of %d ran out of memory, and is halved", len(stack))
        if left:  # only now, when the traceback no longer holds the stack's arrays
            gc.collect()
            for half in split(left, (len(stack) + 1) // 2):
                self.compute(half)

    def check_code(self) -> None:
        """Hold the code against the planned one after each import. What is already loaded, no edit can change."""
        loaded = frozenset(name for name in list(sys.modules) if name.startswith("relurates."))
        for fingerprint in self.code:
            verify_once(fingerprint, loaded)

    def keep(self, cell: Cell, result: Result) -> None:
        """Store a result. Being skipped under this run's limits undoes nothing that a larger machine has done."""
        self.check_code()
        if "needs" not in result:
            write_result(cell, result, self.device)
            remove_checkpoint(cell)
        elif (record := current_record(cell)) is None or record["result"]["status"] == "skipped":
            write_result(cell, result, self.device)
        self.kept.add(cell.path)
        outcome = result.get("reason") or (f"risk {result['risk']:.2g}" if "risk" in result else "done")
        logging.getLogger(__name__).info("%s: %s", cell, outcome)


@cache
def verify_once(fingerprint: Fingerprint, loaded_modules: frozenset[str]) -> None:
    fingerprint.verify()


def checkpoint_path(cell: Cell) -> Path:
    path = Path(cell.path)
    return path.parent.with_suffix(".checkpoints") / path.with_suffix(".npz").name


def remove_checkpoint(cell: Cell) -> None:
    """With that of a refit, and the scratch files of writes that were cut short."""
    checkpoint = checkpoint_path(cell)
    for leftover in [*checkpoint.parent.glob(f"{checkpoint.stem}.*"), *checkpoint.parent.glob(f".{checkpoint.stem}.*")]:
        leftover.unlink(missing_ok=True)


def peak_memory() -> int:
    """Bytes. macOS counts in those, and Linux in KiB."""
    return (1 if sys.platform == "darwin" else 1024) * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
