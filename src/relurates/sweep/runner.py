"""Work through one job's cells, so that no fault costs more than the cell in hand."""

import json
import resource
import signal
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from threading import Event
from typing import Any

from relurates.checkpoint import Checkpoint
from relurates.errors import InputError
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.packing import Batch
from relurates.sweep.schedule import is_finished, stamp
from relurates.sweep.store import read_record, write_json, write_result

# Trains a stack of cells and yields each with its result.
Worker = Callable[[Sequence[Any], Sequence[Checkpoint], Machine], Iterable[tuple[Cell, dict[str, Any]]]]


def run_batch(
    batch: Batch, worker: Worker, device: str, tell: Callable[[str], None], order: Path | None = None
) -> None:
    """Train the batch's cells, except those that an earlier attempt at the same `order` has finished.

    A cell that raises does not hold up the others, but the job fails at its end. A disk error ends it at once.
    SIGTERM and SIGINT end it after a checkpoint.
    """
    started, stop = time.monotonic(), Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    stamps = {path: old for stack in json.loads(order.read_text()) for path, old in stack.items()} if order else {}

    def is_open(cell: Cell) -> bool:
        return stamp(cell) == stamps.get(cell.path) or not is_finished(cell, batch.machine)

    stacks = [cells for stack in batch.stacks if (cells := list(filter(is_open, stack)))]
    total, done, failed = sum(map(len, stacks)), 0, []
    interval = 60 * batch.machine.limits.checkpoint_minutes
    for cells in stacks:
        if stop.is_set():
            raise KeyboardInterrupt
        checkpoints = [Checkpoint(checkpoint_path(cell), interval, stop) for cell in cells]
        try:
            for cell, result in worker(cells, checkpoints, batch.machine):
                keep(cell, result, device)
                done += 1
                tell(f"[{done}/{total}] {cell}: {summary(result)}")
        except OSError:
            raise
        except Exception as error:
            traceback.print_exc()
            failed += [f"{cell}: {type(error).__name__}: {error}" for cell in cells if is_open(cell)]
    if failed:
        raise InputError(f"{len(failed)} of {total} cells failed; the others are saved. The first: {failed[0]}")
    if order:
        measured = {"seconds": time.monotonic() - started, "memory": peak_memory(), "device": device}
        estimated = {"estimated_seconds": batch.seconds, "estimated_memory": batch.memory}
        write_json(order.with_suffix(".done.json"), {"cells": total} | measured | estimated)


def keep(cell: Cell, result: dict[str, Any], device: str) -> None:
    """Store a result. Being skipped under this run's limits undoes nothing that a larger machine has done."""
    if "needs" not in result:
        write_result(cell, result, device)
        checkpoint = checkpoint_path(cell)
        for leftover in [checkpoint, *checkpoint.parent.glob(f".{checkpoint.stem}.*")]:
            leftover.unlink(missing_ok=True)
    elif "risk" not in (read_record(cell.path) or {}).get("result", {}):
        write_result(cell, result, device)


def checkpoint_path(cell: Cell) -> Path:
    """Beside the cell's folder and not in it, since that folder's time says when a result last changed."""
    path = Path(cell.path)
    return path.parent.with_suffix(".checkpoints") / path.with_suffix(".npz").name


def summary(result: dict[str, Any]) -> str:
    if "reason" in result:
        return f"{result['status']}, {result['reason']}"
    return f"risk {result['risk']:.2g} in {result['seconds']:.1f} s"


def peak_memory() -> int:
    """Bytes, on Linux."""
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
