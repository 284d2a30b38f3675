"""Work through one job's cells, so that no fault costs more than the cell in hand."""

import gc
import logging
import os
import resource
import sys
import time
import traceback
from functools import cache
from pathlib import Path

from relurates.base.errors import ChangedError, InputError
from relurates.base.files import wait_for_files, write_json
from relurates.base.fingerprint import Fingerprint
from relurates.sweep.batch import Batch, Stack
from relurates.sweep.cell import Cell, Result
from relurates.sweep.packing import split
from relurates.sweep.stopping import stop_on_request
from relurates.sweep.store import current_record, is_finished, modified, write_result
from relurates.sweep.sweep import Handover
from relurates.training.checkpoint import Checkpoint, Stop


def run_batch(batch: Batch, latency: float, handover: Handover) -> None:
    """Compute the batch's cells, except those that an earlier attempt or another job has finished.

    A cell that raises does not hold up the others, but the job fails at its end. A disk error ends it at once.
    Prepared data may take `latency` seconds to show.
    """
    started = time.monotonic()
    runner = Runner(batch, handover, stop_on_request(batch.state_bytes))
    check_card_is_used(batch)
    wait_for_files([file.path for file in batch.inputs], latency)
    runner.run()
    if handover.receipt:
        measured = {"seconds": time.monotonic() - started, "memory": peak_memory(), "device": runner.device}
        estimated = {"estimated_seconds": runner.computed.seconds, "estimated_memory": batch.memory}
        write_json({"cells": runner.done} | measured | estimated, handover.receipt)


def check_card_is_used(batch: Batch) -> None:
    """The workflow asks for no card that it leaves idle, but a cluster has other means to hand one out."""
    could_use_one = any(stack[0].cost.gpu for stack in batch.stacks)
    if batch.machine.cluster and could_use_one and not batch.machine.gpu and os.getenv("SLURM_GPUS_ON_NODE"):
        raise InputError(
            "SLURM gave this job a GPU, but it would train on the CPU. Remove the setting that asks for one, such as "
            "SBATCH_GRES, or set resources.device to `gpu_only`."
        )


class Runner:
    def __init__(self, batch: Batch, handover: Handover, stop: Stop) -> None:
        self.machine = batch.machine
        self.replaced = handover.replaced
        self.help = handover.help
        self.stop = stop
        open_counts = [sum(map(self.is_open, stack)) for stack in batch.stacks]
        self.stacks = [stack for stack, count in zip(batch.stacks, open_counts, strict=True) if count]
        self.computed = Batch(batch.machine)
        self.total = sum(open_counts)
        self.done = 0
        self.failures: list[str] = []
        self.device = ""
        self.code = {part.code for stack in [*batch.stacks, *self.help.spare] for part in stack[0].parts}

    def is_open(self, cell: Cell) -> bool:
        return modified(cell) == self.replaced.get(cell.path) or not is_finished(cell, self.machine)

    def run(self) -> None:
        for stack in self.stacks:  # all code is loaded first, so that a later edit cannot stop the job
            stack[0].start(self.machine)
        claimed_by_others = [stack for stack in self.stacks if not self.take(stack, is_own=True)]
        for stack in self.help.spare:
            self.take(stack, is_own=False)
        for stack in claimed_by_others:  # the receipt vouches for them, and their helper may have failed
            self.take(stack, is_own=True, wait=True)
        if self.failures:
            count = f"{len(self.failures)} of {self.total} cells"
            raise InputError(f"{count} failed; the others are saved. The first: {self.failures[0]}")

    def take(self, stack: Stack, is_own: bool, wait: bool = False) -> bool:
        """Compute the stack's open cells. Returns False if another job is at work on it."""
        if self.stop.is_requested:
            raise KeyboardInterrupt
        with self.help.claim(stack, is_own, wait) as is_granted:
            if is_granted and (cells := list(filter(self.is_open, stack))):
                self.attempt(cells, is_own)
            return is_granted

    def attempt(self, stack: Stack, is_own: bool) -> None:
        """Another job's cell that fails here is left to that job."""
        if not is_own:
            self.total += len(stack)
        self.computed.stacks.append(stack)
        self.start(stack)
        try:
            self.run_stack(stack)
        except (OSError, ChangedError):
            raise
        except Exception as error:
            traceback.print_exc()
            if is_own:
                self.failures += [f"{cell}: {type(error).__name__}: {error}" for cell in stack if self.is_open(cell)]

    def start(self, stack: Stack) -> None:
        self.device = stack[0].start(self.machine)
        self.check_code()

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
        self.done += 1
        self.report(cell, result)

    def report(self, cell: Cell, result: Result) -> None:
        """A line for each cell, in the job's log."""
        outcome = result.get("reason") or (f"risk {result['risk']:.2g}" if "risk" in result else "done")
        logging.getLogger(__name__).info("[%d/%d] %s: %s", self.done, self.total, cell, outcome)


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
