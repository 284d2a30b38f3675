"""Compute cells on this machine's cores, with no workflow engine."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from joblib.externals.loky import BrokenProcessPool

from relurates.base.errors import InputError
from relurates.base.progress import progress_display, with_time_left
from relurates.sweep.batch import Batch, stack_seconds
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.packing import form_stacks, grouped
from relurates.sweep.source import Prepared
from relurates.sweep.worker import Worker, compute, load_libraries

# Cells of these kinds run only this package and its libraries, so they may follow each other in one worker.
BUILT_IN = {"plain", "trainer"}
# Short cells go to a worker together, up to this estimated time.
TASK_SECONDS = 0.3

# The workers of earlier calls, which have their libraries loaded and their programs compiled.
_kept: list[Worker] = []
os.register_at_fork(after_in_child=_kept.clear)


@dataclass(eq=False)
class Queue:
    """The tasks of one `process`."""

    process: str
    tasks: deque[Batch]
    seconds: float
    workers: int = 0  # at work on it now

    @property
    def need(self) -> float:
        """The time that one more worker would be kept busy. Every queue gets a first one."""
        return self.seconds / (self.workers + 1) if self.workers else float("inf")

    @property
    def is_worth_a_start(self) -> bool:
        """Loading TensorFlow and compiling can take longer than the networks that are left."""
        return self.need > 1 + 3 * self.tasks[0].stacks[0][0].cost.compile_seconds


@dataclass
class Running:
    worker: Worker
    queue: Queue
    cells: list[Cell] = field(default_factory=list)  # none while it loads its libraries
    seconds: float = 0


def compute_here(cells: Sequence[Cell], machine: Machine, log: Path, keeps_workers: bool = False) -> None:
    """Prepare the cells' data in this process, and compute and store the cells in workers. These write to the `log`.

    The first cell that fails stops them all. With `keeps_workers` they wait some minutes for another call.
    """
    if not cells:
        return
    log.parent.mkdir(parents=True, exist_ok=True)
    pool = LocalPool(cells, machine, log.absolute())
    try:
        pool.run()
        if keeps_workers:
            _kept.extend(pool.idle)
            pool.idle.clear()
    finally:
        pool.close()


class LocalPool:
    def __init__(self, cells: Sequence[Cell], machine: Machine, log: Path) -> None:
        self.log = log
        kinds = sorted(grouped(cells, lambda cell: cell.process), key=lambda own: own[0].process == "plain")
        self.queues = [queue_of(own, machine) for own in kinds]
        largest = max(task.memory for queue in self.queues for task in queue.tasks)
        self.slots = max(1, min(machine.slots, machine.memory // largest))
        files = [file for cell in sorted(cells, key=lambda cell: cell.test_set) for file in cell.inputs]
        self.unprepared: deque[Prepared] = deque(file for file in dict.fromkeys(files) if not file.is_whole)

        self.idle = _kept.copy()
        _kept.clear()
        self.running: dict[Future, Running] = {}

        self.display = progress_display(sys.stderr)
        self.started = time.monotonic()
        self.cells = len(cells)
        self.cells_done = 0
        self.seconds = sum(queue.seconds for queue in self.queues)
        self.seconds_done = 0.0

    def run(self) -> None:
        self.hand_out()
        while self.running:
            self.show_progress()
            if self.unprepared:
                self.prepare_next()
            finished, _ = wait(self.running, 0 if self.unprepared else 1, FIRST_COMPLETED)
            for future in finished:
                self.take_back(future)
            self.hand_out()

    def hand_out(self) -> None:
        """A worker keeps to what it has loaded. So one loads TensorFlow while another is fitting the baselines."""
        while len(self.running) < self.slots:
            queues = sorted((queue for queue in self.queues if queue.tasks), key=lambda queue: -queue.need)
            ready = [(worker, queue) for queue in queues for worker in self.idle if queue.process in worker.started]
            wanting = [queue for queue in queues if queue.is_worth_a_start]
            if ready:
                self.give_task(*ready[0])
            elif wanting:
                self.start_on(wanting[0])
            else:
                return

    def start_on(self, queue: Queue) -> None:
        if not (self.idle and queue.process in BUILT_IN and self.idle[0].started <= BUILT_IN):
            self.idle.insert(0, Worker())
        worker = self.idle[0]
        worker.started.add(queue.process)
        self.note(worker.submit(load_libraries, queue.tasks[0], self.log), Running(worker, queue))

    def give_task(self, worker: Worker, queue: Queue) -> None:
        task = queue.tasks.popleft()
        while not task.inputs.isdisjoint(self.unprepared):
            self.prepare_next()
        seconds = fitting_seconds(task)
        queue.seconds -= seconds
        self.note(worker.submit(compute, task, self.log), Running(worker, queue, task.cells, seconds))

    def note(self, future: Future, running: Running) -> None:
        self.running[future] = running
        self.idle.remove(running.worker)
        running.queue.workers += 1

    def take_back(self, future: Future) -> None:
        ended = self.running.pop(future)
        self.idle.append(ended.worker)
        ended.queue.workers -= 1
        try:
            future.result()
        except BrokenProcessPool as error:
            work = f"fitting {ended.cells[0]}" if ended.cells else "loading its libraries"
            raise InputError(f"a process died while {work}. It has crashed, or run out of memory.") from error
        self.cells_done += len(ended.cells)
        self.seconds_done += ended.seconds
        if ended.queue.process not in BUILT_IN and not ended.queue.tasks:
            for worker in [worker for worker in self.idle if ended.queue.process in worker.started]:
                worker.close()
                self.idle.remove(worker)

    def prepare_next(self) -> None:
        source, stage, seed = self.unprepared.popleft()
        source.prepare(stage, seed)

    def show_progress(self) -> None:
        share = min(1, self.seconds_done / self.seconds)
        self.display.show(share, with_time_left(f"{self.cells_done:,} of {self.cells:,} fits", share, self.started))

    def close(self) -> None:
        for worker in {*self.idle, *(running.worker for running in self.running.values())}:
            worker.close()
        self.display.close()


def queue_of(cells: list[Cell], machine: Machine) -> Queue:
    tasks = deque(tasks_of(cells, machine))
    return Queue(cells[0].process, tasks, sum(map(fitting_seconds, tasks)))


def tasks_of(cells: list[Cell], machine: Machine) -> Iterator[Batch]:
    """Seed by seed, as their data gets ready, and each seed's longest cells first."""
    stacks = form_stacks(cells, machine)
    stacks.sort(key=lambda stack: (stack[0].test_set, -stack_seconds(stack, machine)))
    task = Batch(machine)
    for stack in stacks:
        if task.stacks and fitting_seconds(task) + stack_seconds(stack, machine) > TASK_SECONDS:
            yield task
            task = Batch(machine)
        task.stacks.append(stack)
    yield task


def fitting_seconds(task: Batch) -> float:
    return sum(stack_seconds(stack, task.machine) for stack in task.stacks)
