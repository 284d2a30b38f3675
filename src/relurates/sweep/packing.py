"""Pack cells into batches."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable

from relurates.sweep.batch import MAX_PROGRAMS, Batch, Stack, stack_seconds
from relurates.sweep.cell import Cell
from relurates.sweep.machine import Machine

# Shorter jobs would spend their time importing TensorFlow, or waiting in a queue.
SHORTEST_JOB = {"local": 10, "cluster": 600}


def grouped[T](items: Iterable[T], key: Callable[[T], Hashable]) -> list[list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())


def split[T](items: list[T], most: float) -> list[list[T]]:
    """Cut `items` into as few nearly equal runs as hold at most `most` each, and at least one."""
    count = math.ceil(len(items) / max(1, math.floor(most)))
    return [items[len(items) * index // count : len(items) * (index + 1) // count] for index in range(count)]


def shortest_job(machine: Machine) -> int:
    return SHORTEST_JOB["cluster" if machine.cluster else "local"]


def job_count(seconds: float, machine: Machine) -> int:
    """Into how many jobs so much divisible work is best cut."""
    return max(1, min(machine.workers, round(seconds / shortest_job(machine))))


def pack(cells: list[Cell], machine: Machine) -> list[Batch]:
    """Return the batches, longest first. Each cell goes to its own device."""
    batches = []
    for own in grouped(cells, lambda cell: cell.placed(machine).gpu):
        placed = own[0].placed(machine)
        stacks = form_stacks(own, placed)
        batches += pack_evenly(stacks, placed) if placed.cluster or placed.gpu else pack_for_pool(stacks, placed)
    return sorted(batches, key=lambda batch: -batch.seconds)


def pack_for_pool(stacks: list[Stack], machine: Machine) -> list[Batch]:
    """One batch, which the local pool shares out as it goes: nobody knows beforehand when a network will stop.

    Cells that are too large for all cores to have one are apart, so that they do not hold up the others.
    """
    batches = []
    for own in grouped(stacks, lambda stack: pool_size(Batch(machine, [stack]))):
        batch = in_working_order(Batch(machine, own))
        processes = {stack[0].process for stack in own}  # each has libraries of its own to load
        batch.workers = min(pool_size(batch), max(len(processes), job_count(batch.seconds, machine)))
        batches.append(batch)
    return batches


def pool_size(batch: Batch) -> int:
    """The most workers that the machine has cores and memory for."""
    return max(1, min(batch.machine.slots, batch.machine.memory // batch.memory))


def in_working_order(batch: Batch) -> Batch:
    """Seed by seed, since those cells share their data, and each seed's longest cells first."""
    stacks = sorted(batch.stacks, key=lambda stack: (stack[0].test_set, -stack_seconds(stack, batch.machine)))
    return Batch(batch.machine, stacks)


def by_queue(batch: Batch) -> list[list[Stack]]:
    """Each of these is worked through from its front. Its cells share their libraries, programs and data."""
    return grouped(batch.stacks, lambda stack: (stack[0].process, stack[0].test_set[:1]))


def pack_evenly(stacks: list[Stack], machine: Machine) -> list[Batch]:
    """Batches for one process each. Cells that share a program stay together unless they are too many."""
    equal_share = Batch(machine, stacks).seconds / machine.workers
    length = min(60 * machine.limits.job_minutes, max(shortest_job(machine), equal_share))
    # A large cell must not make the small ones of its job ask for its memory.
    large = max(2 * 10**9, machine.memory / 8)

    batches = []
    shared = []
    for alike in grouped(stacks, lambda stack: (stack[0].program, stack[0].cost, len(stack))):
        alone = Batch(machine, alike[:1])
        if alone.admitted and alone.seconds > length / 2:
            batches += [Batch(machine, [stack]) for stack in alike]
        else:
            shared += alike

    pieces = []
    for alike in grouped(shared, lambda stack: stack[0].program):
        longest = max(stack_seconds(stack, machine) for stack in alike)
        pieces += [Batch(machine, piece) for piece in split(alike, length / 4 / longest)]
    for sharing in grouped(pieces, lambda piece: (piece.process, piece.memory > large)):
        batches += balance(sharing, length, machine)
    return batches


def form_stacks(cells: Iterable[Cell], machine: Machine) -> list[Stack]:
    stacks = []
    for alike in grouped(cells, lambda cell: cell.stack_key):
        within_time = 60 * machine.limits.job_minutes / stack_seconds(alike[:1], machine)
        stacks += split(alike, min(machine.largest_stack(alike[0].cost), within_time))
    return stacks


def balance(pieces: list[Batch], length: float, machine: Machine) -> list[Batch]:
    """Join small batches into ones of about this `length`: each piece, longest first, joins the shortest so far."""
    timed = sorted(((piece.seconds, piece) for piece in pieces), key=lambda pair: -pair[0])
    total = sum(seconds for seconds, _ in timed)
    programs = {piece.stacks[0][0].program for piece in pieces if piece.compile_seconds}
    count = max(
        1,
        round(total / length),
        math.ceil(total / (45 * machine.limits.job_minutes)),  # leaves a quarter for the last piece
        math.ceil(len(programs) / MAX_PROGRAMS),
    )
    heap = [(0.0, index, Batch(machine)) for index in range(min(count, len(pieces)))]
    for seconds, piece in timed:
        load, index, batch = heap[0]
        batch.stacks += piece.stacks
        heapq.heapreplace(heap, (load + seconds, index, batch))
    return [in_working_order(batch) for _, _, batch in heap]
