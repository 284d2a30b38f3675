"""How far a run of the workflow has come."""

import sys
import time
from collections import deque
from collections.abc import Callable, Iterable
from threading import Event, Thread
from typing import NamedTuple

from relurates.base.progress import Bar, Lines, progress_display, with_time_left
from relurates.sweep.batch import Batch, stack_seconds
from relurates.sweep.cell import Cell
from relurates.sweep.store import modified
from relurates.sweep.sweep import Sweep

# What a job takes apart from its cells: starting Python, and then preparing data or drawing.
JOB_SECONDS = 2


class Waiting(NamedTuple):
    cell: Cell
    seconds: float
    replaces: int | None  # the time of the file that was there before

    def is_done(self) -> bool:
        return modified(self.cell) != self.replaces


def queue_of(batch: Batch) -> deque[Waiting]:
    """The batch's cells in the order of work."""
    queue: deque[Waiting] = deque()
    for stack in batch.stacks:
        seconds = stack_seconds(stack, batch.machine) / len(stack)
        queue += [Waiting(cell, seconds, modified(cell)) for cell in stack]
    return queue


class Progress:
    """Work is weighed by its estimated time. A cell is done once its file is written, on whichever machine."""

    def __init__(self, sweeps: Callable[[], Iterable[Sweep]]) -> None:
        self.sweeps = sweeps
        self.jobs_done = 0
        self.has_ended = Event()
        self.thread: Thread | None = None
        self.display: Bar | Lines | None = None

    def start(self, jobs: int) -> None:
        self.queues = [queue_of(batch) for sweep in self.sweeps() for batch in sweep.batches.values()]
        self.jobs = jobs
        self.cells = sum(map(len, self.queues))
        self.seconds = JOB_SECONDS * jobs + sum(waiting.seconds for queue in self.queues for waiting in queue)
        self.cell_seconds_done = 0.0
        self.started = time.monotonic()
        self.display = progress_display(sys.stdout)
        self.thread = Thread(target=self.watch, daemon=True)
        self.thread.start()

    def count_jobs(self, done: int) -> None:
        self.jobs_done = done

    def watch(self) -> None:
        assert self.display
        while not self.has_ended.wait(1):
            self.display.show(*self.state())

    def state(self) -> tuple[float, str]:
        """The share of the work that is done, and the same in words."""
        for queue in self.queues:
            while queue and queue[0].is_done():
                self.cell_seconds_done += queue.popleft().seconds
            while queue and queue[-1].is_done():  # by a job that helps
                self.cell_seconds_done += queue.pop().seconds
        share = min(1, (self.cell_seconds_done + JOB_SECONDS * self.jobs_done) / self.seconds)
        counts = f"{self.cells - sum(map(len, self.queues)):,} of {self.cells:,} cells, " if self.cells else ""
        counts += f"{self.jobs_done} of {self.jobs} jobs"
        return share, with_time_left(counts, share, self.started)

    def make_room(self) -> None:
        """Before a message is printed."""
        if self.display:
            self.display.clear()

    def end(self) -> None:
        self.has_ended.set()
        if self.thread and self.display:
            self.thread.join()
            self.display.close()
