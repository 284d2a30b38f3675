"""How far a run of the workflow has come."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from threading import Event, Thread
from typing import NamedTuple

from relurates.base.files import written
from relurates.base.progress import Bar, Lines, progress_display, with_time_left
from relurates.sweep.batch import Batch, stack_seconds
from relurates.sweep.cell import Cell
from relurates.sweep.packing import by_queue
from relurates.sweep.sweep import Sweep

# What a job takes apart from its cells: starting Python, and then preparing data or drawing.
JOB_SECONDS = 2
# Only so many cells at the front of a queue can be in hand, and are looked for.
IN_HAND = 64


class Waiting(NamedTuple):
    cell: Cell
    seconds: float
    replaces: int  # the time of the file that was there before

    def is_done(self) -> bool:
        return written(self.cell.path) != self.replaces


def queues_of(batch: Batch) -> Iterator[list[Waiting]]:
    """The batch's cells in the order of work."""
    for stacks in by_queue(batch):
        queue = []
        for stack in stacks:
            seconds = stack_seconds(stack, batch.machine) / len(stack)
            queue += [Waiting(cell, seconds, written(cell.path)) for cell in stack]
        yield queue


class Progress:
    """Work is weighed by its estimated time. A cell is done once its file is written, on whichever machine."""

    def __init__(self, sweeps: Callable[[], Iterable[Sweep]]) -> None:
        self.sweeps = sweeps
        self.jobs_done = 0
        self.has_ended = Event()
        self.thread: Thread | None = None
        self.display: Bar | Lines | None = None

    def start(self, jobs: int) -> None:
        self.queues = [queue for sweep in self.sweeps() for batch in sweep.jobs for queue in queues_of(batch)]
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
            while done := [waiting for waiting in queue[:IN_HAND] if waiting.is_done()]:
                self.cell_seconds_done += sum(waiting.seconds for waiting in done)
                queue[:IN_HAND] = [waiting for waiting in queue[:IN_HAND] if waiting not in done]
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
