"""One process of the local pool. joblib's loky starts it, and carries cells to it and errors back."""

import logging
import os
import signal
import sys
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from functools import cache
from multiprocessing import resource_tracker
from pathlib import Path
from threading import Thread
from typing import Any

from joblib import parallel_config
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor, process_executor

from relurates.base.files import send_output_to
from relurates.sweep.batch import Batch
from relurates.sweep.runner import Outcome, Runner
from relurates.sweep.stopping import stop_on_request
from relurates.training.checkpoint import Stop

IDLE_SECONDS = 300
THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
# One thread, as in a job of the workflow, so that no number depends on the cores. And no module from the user's folder
# may stand in for one of Python's own.
ENVIRONMENT = dict.fromkeys(THREAD_LIMITS, "1") | {"PYTHONSAFEPATH": "1"}


class Worker:
    """It has an executor to itself, so that cells can be sent to where their libraries are already loaded."""

    def __init__(self) -> None:
        self.started: set[str] = set()  # the `process` of each kind of cell that it has loaded
        self.programs: set[Hashable] = set()  # that it has compiled
        self.executor = new_executor()

    def submit(self, task: Callable[..., Outcome], *arguments: Any) -> Future:
        # Ctrl-C goes to all processes of the terminal. The worker inherits this mask, and leaves it to its parent.
        resource_tracker.ensure_running()  # whose start would lift the mask
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return self.executor.submit(task, *arguments)
        except BrokenProcessPool:  # it was killed while it had nothing to do
            self.executor = new_executor()
            return self.executor.submit(task, *arguments)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def interrupt(self) -> None:
        """Have it save the fit in hand."""
        for process in list((self.executor._processes or {}).values()):
            process.terminate()

    def close(self) -> None:
        """At once. Files are written whole or not at all, so this costs no more than the fit in hand."""
        self.executor.shutdown(kill_workers=True)


def new_executor() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env=ENVIRONMENT, initializer=begin, initargs=(os.getpid(),))


def begin(parent: int) -> None:
    # loky takes a growth of 300 MB for a leak, and would start the worker again without its libraries and programs.
    process_executor._MAX_MEMORY_LEAK_SIZE = sys.maxsize
    Thread(target=end_with, args=(parent,), daemon=True).start()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("relurates").setLevel(logging.INFO)


def end_with(parent: int) -> None:
    """However the parent ends, nothing goes on training."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def load_libraries(batch: Batch, log: Path) -> Outcome:
    send_output_to(log)
    return Outcome(device=batch.stacks[0][0].start(batch.machine))


def compute(batch: Batch, log: Path, keeps_going: bool) -> Outcome:
    send_output_to(log)
    with parallel_config("sequential"):  # every core has a worker, whatever an estimator's `n_jobs` says
        return Runner(batch, own_stop(), keeps_going).run()


@cache
def own_stop() -> Stop:
    return stop_on_request()
