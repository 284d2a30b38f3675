"""The work of a job that computes cells."""

import os
import signal
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from relurates.base.errors import InputError
from relurates.base.files import wait_for_files, written
from relurates.sweep.batch import Batch
from relurates.sweep.cell import Cell
from relurates.sweep.local_pool import LocalPool
from relurates.sweep.runner import Runner
from relurates.sweep.stopping import stop_on_request
from relurates.sweep.store import is_finished


def run_batch(batch: Batch, replaced: Mapping[str, int], latency: float, log: Path) -> dict[str, Any]:
    """Compute the cells that no earlier attempt has finished, and return the job's receipt.

    `replaced` has the time of each cell's file when the run was planned. Prepared data may take `latency` seconds to
    show. If a cell raises, the job fails at its end.
    """

    def is_open(cell: Cell) -> bool:
        return written(cell.path) == replaced.get(cell.path, 0) or not is_finished(cell, batch.machine)

    started = time.monotonic()
    check_card_is_used(batch)
    wait_for_files([file.path for file in batch.inputs], latency)
    stacks = [list(filter(is_open, stack)) for stack in batch.stacks]
    left = replace(batch, stacks=list(filter(None, stacks)))
    if left.workers:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        outcome = LocalPool(left, log, keeps_going=True).run()
    else:
        outcome = Runner(left, stop_on_request(left.state_bytes), keeps_going=True).run()
    if failures := outcome.failures:
        count = f"{len(failures)} of {len(left.cells)} cells"
        raise InputError(f"{count} failed; the others are saved. The first: {failures[0]}")
    measured = {"seconds": time.monotonic() - started, "memory": outcome.memory, "device": outcome.device}
    estimated = {"estimated_seconds": left.seconds / left.threads, "estimated_memory": batch.memory}
    return {"cells": len(left.cells), "threads": left.threads} | measured | estimated


def check_card_is_used(batch: Batch) -> None:
    """The workflow asks for no card that it leaves idle, but a cluster has other means to hand one out."""
    could_use_one = any(stack[0].cost.gpu for stack in batch.stacks)
    if batch.machine.cluster and could_use_one and not batch.machine.gpu and os.getenv("SLURM_GPUS_ON_NODE"):
        raise InputError(
            "SLURM gave this job a GPU, but it would train on the CPU. Remove the setting that asks for one, such as "
            "SBATCH_GRES, or set resources.device to `gpu_only`."
        )
