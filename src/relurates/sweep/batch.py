"""The cells of one job, and what the job asks for."""

import math
from dataclasses import dataclass, field

from relurates.base.durations import duration
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine
from relurates.sweep.source import Prepared

# Cells that train side by side.
Stack = list[Cell]

PROGRAM_BYTES = 8 * 10**6  # a process keeps each program that it has compiled
MAX_PROGRAMS = 80  # for one process


@dataclass
class Batch:
    """The stacks that one job computes, in order, all on the `machine`'s device."""

    machine: Machine
    stacks: list[Stack] = field(default_factory=list)
    workers: int = 0  # of the local pool; with none, the job's own process computes them

    def __str__(self) -> str:
        cells = self.cells
        return (
            str(cells[0]) if len(cells) == 1 else f"{len(cells)} cells, about {duration(self.seconds / self.threads)}"
        )

    @property
    def cells(self) -> list[Cell]:
        return [cell for stack in self.stacks for cell in stack]

    @property
    def threads(self) -> int:
        return self.workers or 1

    @property
    def process(self) -> str:
        return self.stacks[0][0].process

    @property
    def inputs(self) -> set[Prepared]:
        return {file for cell in self.cells for file in cell.inputs}

    @property
    def admitted(self) -> list[Stack]:
        """The stacks that the limits do not skip."""
        return [stack for stack in self.stacks if self.machine.admits(stack[0].cost)]

    @property
    def compile_seconds(self) -> list[float]:
        """The time to compile each of its programs."""
        by_program = {(stack[0].program, len(stack)): stack[0].cost.compile_seconds for stack in self.admitted}
        return [seconds for seconds in by_program.values() if seconds]

    @property
    def seconds(self) -> float:
        return sum(self.compile_seconds) + sum(stack_seconds(stack, self.machine) for stack in self.admitted)

    @property
    def memory(self) -> int:
        """Bytes of the host, for each process that computes."""
        needed = [self.machine.needs(stack[0].cost, len(stack))["memory"] for stack in self.admitted]
        idle = max(stack[0].cost.process for stack in self.stacks)
        return max([idle, *needed]) + PROGRAM_BYTES * min(len(self.compile_seconds), MAX_PROGRAMS)

    @property
    def state_bytes(self) -> int:
        """The most that the checkpoints of one stack hold: the weights and Adam's two moments."""
        return max((12 * len(stack) * stack[0].cost.parameters for stack in self.admitted), default=0)

    def memory_request(self, attempt: int) -> int:
        """Megabytes. A cluster kills a job that exceeds its request, so there it has room and grows."""
        if not self.machine.cluster:
            return min(self.threads * self.memory, self.machine.memory) // 10**6
        first = 1.1 * self.memory / 10**6 + 500
        return math.ceil(first * (1 + (attempt - 1) / 2))

    def runtime_request(self, attempt: int) -> int:
        return self.machine.runtime_request(self.seconds, attempt)


def stack_seconds(stack: Stack, machine: Machine) -> float:
    cost = stack[0].cost
    return machine.seconds(cost, len(stack)) if machine.admits(cost) else 0.01 * len(stack)
