"""What a config will cost, before anything is trained."""

from collections.abc import Sequence
from typing import Any

from tabulate import tabulate

from relurates.run.disk import disk_line
from relurates.studies.study import Study
from relurates.sweep.cell import Cell
from relurates.sweep.machine import GB, Machine
from relurates.sweep.packing import grouped
from relurates.sweep.sweep import Sweep


def plan(sweeps: Sequence[tuple[Study, Sweep]]) -> str:
    tables = [f"{study.name}\n\n{cost_table(sweep)}" for study, sweep in sweeps]
    sums = [f"{study.name}: {totals(sweep)}" for study, sweep in sweeps]
    advice = ["\n  ".join(study.advice(sweep.cells, sweep.machine)) for study, sweep in sweeps]
    return "\n\n".join(filter(None, [*tables, *sums, disk_line(sweeps), *advice]))


def cost_table(sweep: Sweep) -> str:
    """A row for each group of cells, without the columns that stay empty."""
    rows = [group_row(group, sweep) for group in grouped(sweep.cells, lambda cell: str(cell.group))]
    columns = [name for name in rows[0] if any(row[name] != "" for row in rows)]
    alignment = ["left" if name in (columns[0], "skipped") else "right" for name in columns]
    return tabulate(
        [[row[name] for name in columns] for row in rows], columns, disable_numparse=True, colalign=alignment
    )


def group_row(cells: list[Cell], sweep: Sweep) -> dict[str, Any]:
    """Sizes and times are those of the cells that are not skipped."""
    machines = {cell.path: cell.placed(sweep.machine) for cell in cells}
    admitted = [cell for cell in cells if machines[cell.path].admits(cell.cost)]
    skipped = [cell for cell in cells if not machines[cell.path].admits(cell.cost)]
    to_do = [cell for cell in admitted if cell.path in sweep.pending]
    needs = [machines[cell.path].needs(cell.cost) for cell in admitted]
    widest = max((cell.cost for cell in admitted), key=lambda cost: cost.width, default=None)
    return cells[0].group | {
        "cells": len(cells),
        "to do": len(to_do),
        "on a GPU": sum(machines[cell.path].gpu for cell in to_do) or "",
        "largest N": f"{widest.width:,}" if widest and widest.width else "",
        "parameters": f"{widest.parameters:,}" if widest and widest.parameters else "",
        "peak GB": gigabytes(max((need["memory"] for need in needs), default=0)),
        "card GB": gigabytes(max((need.get("card_memory", 0) for need in needs), default=0)),
        "core-hours": f"{sum(cell.cost.cpu_seconds for cell in to_do) / 3600:,.3f}",
        "skipped": describe_skipped(skipped, sweep.machine) if skipped else "",
    }


def gigabytes(count: int) -> str:
    return f"{count / GB:.2f}" if count else ""


def describe_skipped(cells: list[Cell], machine: Machine) -> str:
    first = min(cells, key=lambda cell: cell.parameters.get("n", 0))
    start = f" from n = {first.parameters['n']:,}" if "n" in first.parameters else ""
    width = f"N = {first.cost.width:,}, " if first.cost.width else ""
    needs = first.placed(machine).needs(first.cost)
    return f"{len(cells)}{start} ({width}{gigabytes(needs.get('card_memory', needs['memory']))} GB)"


def totals(sweep: Sweep) -> str:
    """The jobs that a run would start now, in words."""
    to_do = f"{len(sweep.pending):,} of {len(sweep.by_path):,} cells to do"
    if not sweep.jobs:
        return f"{to_do}."
    shares = []
    for batches in grouped(sweep.jobs, lambda batch: batch.machine.gpu):
        hours = sum(batch.seconds for batch in batches) / 3600
        unit = "GPU" if batches[0].machine.gpu else "core"
        shares.append(f"{len(batches):,} {'job' if len(batches) == 1 else 'jobs'} of about {hours:,.2f} {unit}-hours")
    peak = max(batch.memory for batch in sweep.jobs)
    return (
        f"{to_do} in {' and '.join(shares)}, and {peak / GB:.2f} GB for the largest process "
        f"under a limit of {sweep.machine.memory / GB:.3g} GB."
    )
