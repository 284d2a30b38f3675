"""Compute cells on this machine's cores: for a job of the workflow, the command and the Python call alike."""

import os
import sys
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from pathlib import Path

from joblib.externals.loky import BrokenProcessPool

from relurates.base.errors import ChangedError, InputError
from relurates.base.progress import Bar, Lines, progress_display, with_time_left
from relurates.sweep.batch import MAX_PROGRAMS, Batch, Stack, stack_seconds
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.packing import by_queue, form_stacks, in_working_order, pool_size
from relurates.sweep.runner import Outcome
from relurates.sweep.source import Prepared
from relurates.sweep.worker import Worker, compute, load_libraries

# Cells of these kinds run only this package and its libraries, so they may follow each other in one worker.
BUILT_IN = {"plain", "trainer"}
# Short cells go to a worker together, up to this estimated time.
TASK_SECONDS = 0.3
# The command and the Python call wait no longer than this for an interrupted worker.
PROMPT_SECONDS = 1

# The workers of earlier calls, which have their libraries loaded and their programs compiled.
_kept: list[Worker] = []
os.register_at_fork(after_in_child=_kept.clear)


@dataclass(eq=False)
class Queue:
    """The tasks of one `process` on one problem."""

    process: str
    tasks: deque[Batch]
    seconds: float
    workers: int = 0  # at work on it now
    visitors: set[Worker] = field(default_factory=set)  # that have its programs and its data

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
    """Compute and store cells, with a progress bar. The first that fails stops them all."""
    if cells:
        batch = in_working_order(Batch(machine, form_stacks(cells, machine)))
        batch.workers = pool_size(batch)
        LocalPool(batch, log, display=progress_display(sys.stderr)).run(keeps_workers)


class LocalPool:
    """It prepares the data that is missing in this process, and computes cells in workers. These write to the `log`."""

    def __init__(self, batch: Batch, log: Path, keeps_going: bool = False, display: Bar | Lines | None = None) -> None:
        log.parent.mkdir(parents=True, exist_ok=True)
        self.log = log.absolute()
        self.slots = batch.workers
        self.keeps_going = keeps_going
        self.queues = [queue_of(stacks, batch.machine) for stacks in by_queue(batch)]
        self.queues.sort(key=lambda queue: (queue.process == "plain", -queue.seconds))
        files = dict.fromkeys(file for cell in batch.cells for file in cell.inputs)
        self.unprepared: deque[Prepared] = deque(file for file in files if not file.is_ready)

        self.idle = _kept.copy()
        _kept.clear()
        self.running: dict[Future, Running] = {}
        self.outcome = Outcome()

        self.display = display
        self.started = time.monotonic()
        self.cells = len(batch.cells)
        self.cells_done = 0
        self.seconds = sum(queue.seconds for queue in self.queues)
        self.seconds_done = 0.0

    def run(self, keeps_workers: bool = False) -> Outcome:
        """With `keeps_workers`, they wait some minutes for another pool."""
        try:
            self.work()
            if keeps_workers:
                _kept.extend(self.idle)
                self.idle.clear()
        finally:
            self.close()
        return self.outcome

    def work(self) -> None:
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
            ready.sort(key=lambda pair: pair[0] not in pair[1].visitors)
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
        queue.visitors.add(worker)
        worker.programs.update(cell.program for cell in task.cells if cell.cost.compile_seconds)
        self.note(worker.submit(compute, task, self.log, self.keeps_going), Running(worker, queue, task.cells, seconds))

    def note(self, future: Future, running: Running) -> None:
        self.running[future] = running
        self.idle.remove(running.worker)
        running.queue.workers += 1

    def take_back(self, future: Future) -> None:
        ended = self.running.pop(future)
        self.idle.append(ended.worker)
        ended.queue.workers -= 1
        try:
            self.outcome.add(future.result())
        except BrokenProcessPool:
            work = f"fitting {ended.cells[0]}" if ended.cells else "loading its libraries"
            self.give_up(ended, InputError(f"a process died while {work}. It has crashed, or run out of memory."))
        except InputError as error:
            self.give_up(ended, error)
        self.cells_done += len(ended.cells)
        self.seconds_done += ended.seconds
        wanted = BUILT_IN | {queue.process for queue in self.queues if queue.tasks}
        for worker in self.idle.copy():
            if len(worker.programs) > MAX_PROGRAMS or not worker.started <= wanted:
                worker.close()
                self.idle.remove(worker)

    def give_up(self, ended: Running, error: InputError) -> None:
        """The cells of a task that could not start or whose worker died, or all whose libraries cannot be loaded."""
        if isinstance(error, ChangedError) or not self.keeps_going:
            raise error
        lost = ended.cells or [cell for task in ended.queue.tasks for cell in task.cells]
        self.outcome.failures += [f"{cell}: {error}" for cell in lost]
        if not ended.cells:
            ended.queue.tasks.clear()

    def prepare_next(self) -> None:
        source, stage, seed = self.unprepared.popleft()
        source.prepare(stage, seed)

    def show_progress(self) -> None:
        if self.display:
            share = min(1, self.seconds_done / self.seconds)
            self.display.show(share, with_time_left(f"{self.cells_done:,} of {self.cells:,} fits", share, self.started))

    def close(self) -> None:
        """A worker that is at a fit ends within seconds of being interrupted, with a checkpoint if it can write one."""
        fitting = {future: running.worker for future, running in self.running.items() if running.cells}
        try:
            for worker in fitting.values():
                worker.interrupt()
            wait(fitting, timeout=None if self.keeps_going else PROMPT_SECONDS)
        finally:
            for worker in {*self.idle, *(running.worker for running in self.running.values())}:
                worker.close()
            if self.display:
                self.display.close()


def queue_of(stacks: list[Stack], machine: Machine) -> Queue:
    tasks = deque(tasks_of(stacks, machine))
    return Queue(stacks[0][0].process, tasks, sum(map(fitting_seconds, tasks)))


def tasks_of(stacks: list[Stack], machine: Machine) -> Iterator[Batch]:
    task = Batch(machine)
    for stack in stacks:
        if task.stacks and fitting_seconds(task) + stack_seconds(stack, machine) > TASK_SECONDS:
            yield task
            task = Batch(machine)
        task.stacks.append(stack)
    yield task


def fitting_seconds(task: Batch) -> float:
    return sum(stack_seconds(stack, task.machine) for stack in task.stacks)
