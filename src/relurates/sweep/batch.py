"""The cells of one job, and what the job asks for."""

import math
from dataclasses import dataclass, field

from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine

# Cells that train side by side.
Stack = list[Cell]

PROGRAM_BYTES = 8 * 10**6  # a process keeps each program that it has compiled


@dataclass
class Batch:
    """The stacks that one job computes, in order."""

    machine: Machine
    stacks: list[Stack] = field(default_factory=list)

    def __str__(self) -> str:
        cells = self.cells
        return str(cells[0]) if len(cells) == 1 else f"{len(cells)} cells, about {self.seconds / 60:.1f} minutes"

    @property
    def cells(self) -> list[Cell]:
        return [cell for stack in self.stacks for cell in stack]

    @property
    def inputs(self) -> list[str]:
        return sorted({path for cell in self.cells for path in cell.inputs})

    @property
    def admitted(self) -> list[Stack]:
        """The stacks that the limits do not skip."""
        return [stack for stack in self.stacks if not self.machine.refusal(**stack[0].cost.needs)]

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
        largest = max((len(stack) * stack[0].cost.memory for stack in self.admitted), default=0)
        process = max(stack[0].cost.process for stack in self.stacks)
        return process + largest + PROGRAM_BYTES * len(self.compile_seconds)

    def memory_request(self, attempt: int) -> int:
        """Megabytes. A cluster kills a job that exceeds its request, so there it has room and grows."""
        if not self.machine.cluster:
            return min(self.memory, self.machine.memory) // 10**6
        first = 1.1 * self.memory / 10**6 + 500
        return math.ceil(first * (1 + (attempt - 1) / 2))

    def runtime_request(self, attempt: int) -> int:
        """Minutes: three times the estimate, and twice that for each further attempt."""
        minutes = (10 + 3 * self.seconds / 60) * 2 ** (attempt - 1)
        return min(math.ceil(minutes), self.machine.limits.max_runtime_minutes)


def stack_seconds(stack: Stack, machine: Machine) -> float:
    cost = stack[0].cost
    if machine.refusal(**cost.needs):
        return 0.01 * len(stack)
    if machine.gpu and cost.gpu_seconds is not None:
        return cost.gpu_latency + len(stack) * cost.gpu_seconds
    return len(stack) * cost.cpu_seconds
