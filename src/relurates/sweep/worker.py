"""One process of the local pool. joblib's loky starts it, and carries cells to it and errors back."""

import logging
import os
import signal
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing import resource_tracker
from pathlib import Path
from threading import Thread

from joblib import parallel_config
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from relurates.base.errors import ChangedError, InputError
from relurates.base.files import send_output_to
from relurates.sweep.batch import Batch
from relurates.sweep.runner import Runner
from relurates.sweep.sweep import Handover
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
        self.executor = new_executor()

    def submit(self, task: Callable[[Batch, Path], None], batch: Batch, log: Path) -> Future:
        # Ctrl-C goes to all processes of the terminal. The worker inherits this mask, and leaves it to its parent.
        resource_tracker.ensure_running()  # whose start would lift the mask
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            return self.executor.submit(task, batch, log)
        except BrokenProcessPool:  # it was killed while it had nothing to do
            self.executor = new_executor()
            return self.executor.submit(task, batch, log)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def close(self) -> None:
        """At once. Files are written whole or not at all, so this costs no more than the fit in hand."""
        self.executor.shutdown(kill_workers=True)


def new_executor() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, timeout=IDLE_SECONDS, env=ENVIRONMENT, initializer=begin, initargs=(os.getpid(),))


def begin(parent: int) -> None:
    Thread(target=end_with, args=(parent,), daemon=True).start()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("relurates").setLevel(logging.INFO)


def end_with(parent: int) -> None:
    """However the parent ends, nothing goes on training."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def load_libraries(batch: Batch, log: Path) -> None:
    send_output_to(log)
    batch.stacks[0][0].start(batch.machine)


def compute(batch: Batch, log: Path) -> None:
    send_output_to(log)
    runner = Runner(batch, Handover(), Stop())
    for stack in batch.stacks:
        runner.start(stack)
        try:
            with parallel_config("sequential"):  # every core has a worker, whatever an estimator's `n_jobs` says
                runner.run_stack(stack)
        except ChangedError:
            raise
        except Exception as error:
            traceback.print_exc()
            cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
            raise InputError(f"fitting {stack[0]} failed: {cause}") from error
