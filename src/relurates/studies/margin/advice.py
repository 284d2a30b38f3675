"""Which further seeds or sizes would narrow a problem's slopes most cheaply. `plan` prints it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from relurates.base.durations import duration
from relurates.curves.log_points import Points
from relurates.curves.precision import Scatter
from relurates.curves.rate import data_set_reach
from relurates.studies.margin.rates import above_bayes, risk_rate
from relurates.sweep.gather import gather
from relurates.sweep.learning import LearningCell
from relurates.sweep.machine import Machine
from relurates.sweep.packing import grouped

# One more size is tried at each of these multiples of the largest. A smaller size would ask another question.
MULTIPLES = (2, 4, 16, 64)
MOST_SEEDS = 1000
COLUMNS = ["n", "seed", "risk", "risk_se", "risk_limit", "excess_risk", "excess_limit", "seconds"]

Curve = Sequence[LearningCell]


@dataclass(frozen=True)
class Option:
    seconds: float
    seeds: int
    size: int | None  # to add


def advice(cells: Sequence[LearningCell], machine: Machine, precision: float) -> Iterator[str]:
    """A sentence for each problem whose cells have all been run."""
    for own in grouped(cells, lambda cell: cell.source.name):
        if all(Path(cell.path).exists() for cell in own):
            yield f"{own[0].source.name}: {problem_advice(own, machine, precision)}"


def problem_advice(cells: Curve, machine: Machine, precision: float) -> str:
    curves = grouped(cells, lambda cell: (cell.setup, cell.gamma))
    results = [gather(curve, COLUMNS)[0] for curve in curves]
    pairs = zip(curves, results, strict=True)
    measured = [(curve, scatter) for curve, rows in pairs if (scatter := scatter_of(curve, rows))]
    if not measured:
        return "no slope has an interval yet. That takes three sizes, or two with two seeds."
    scatters = [scatter for _, scatter in measured]
    widest = max(scatter.half_width for scatter in scatters)
    if widest <= precision:
        return f"every slope is within ±{widest:.2f}."

    now = f"the widest interval is ±{widest:.2f}."
    floor = max(scatter.of_data_set for scatter in scatters)
    if floor >= precision:
        return f"{now} No number of seeds gets it below ±{floor:.2f}, since they all test on the same data set."
    pace = pace_of([cell for curve in curves for cell in curve], pd.concat(results))
    options = []
    for size in [None, *further_sizes([curve for curve, _ in measured], machine)]:
        added = (size,) if size else ()
        needed = [scatter.seeds_for(precision, scatter.sizes + added, MOST_SEEDS) for scatter in scatters]
        if None not in needed:
            seeds = max(filter(None, needed))
            options.append(Option(pace * added_seconds(curves, machine, seeds, size), seeds, size))
    if not options:
        return f"{now} Even {MOST_SEEDS:,} seeds would not be enough."
    cheapest = min(options, key=lambda option: option.seconds)
    seeds_alone = [option for option in options if option.size is None and option is not cheapest]
    ways = [in_words(option, cells[0].source.problem.seeds) for option in (cheapest, *seeds_alone)]
    return f"{now} The cheapest way is {', or else '.join(ways)}."


def scatter_of(curve: Curve, results: pd.DataFrame) -> Scatter | None:
    """None for a yardstick, and for a curve whose slope has no interval."""
    if curve[0].setup.is_yardstick:
        return None
    problem = curve[0].source.problem
    test_fraction = getattr(problem, "test_fraction", 0)
    rows = above_bayes(results).dropna(subset="risk")
    rate = risk_rate(rows, problem.independent_cells, test_fraction)
    if np.isnan(rate.slope_high):
        return None
    points = Points.of(rows["n"], rows["risk"], rows["seed"], rows["risk_limit"], rows["risk_se"])
    return Scatter(
        sizes=tuple(rows["n"].unique()),
        seeds=problem.seeds,
        half_width=rate.slope_high - rate.slope,
        of_data_set=data_set_reach(points, test_fraction),
        is_independent=problem.independent_cells,
    )


def further_sizes(curves: Sequence[Curve], machine: Machine) -> Iterator[int]:
    """Those that the data and the machine allow for every curve. A data set's larger sizes are no more precise."""
    source = curves[0][0].source
    if not source.problem.independent_cells:
        return
    for size in (multiple * source.problem.sizes[-1] for multiple in MULTIPLES):
        cells = [replace(curve[0], size=size) for curve in curves]
        if not any(cell.skipped(cell.placed(machine)) for cell in cells):
            yield size


def added_seconds(curves: Sequence[Curve], machine: Machine, seeds: int, size: int | None) -> float:
    """The estimated time of the new cells, the yardsticks' included."""
    present = curves[0][0].source.problem.seeds
    admitted = [cell.cost for curve in curves for cell in curve if cell.placed(machine).admits(cell.cost)]
    a_seed = sum(cost.cpu_seconds for cost in admitted) / present
    new_size = sum(replace(curve[0], size=size).cost.cpu_seconds for curve in curves) if size else 0
    return (seeds - present) * a_seed + seeds * new_size


def pace_of(cells: Curve, results: pd.DataFrame) -> float:
    """How much longer than estimated the stored cells took. Their testing is not timed, so this is rough."""
    seconds = results["seconds"].astype(float)
    estimates = np.array([cell.cost.cpu_seconds for cell in cells])[seconds.notna()]
    return seconds.sum() / estimates.sum() if estimates.size else 1


def in_words(option: Option, present_seeds: int) -> str:
    changes = [f"a further size of {option.size:,}"] if option.size else []
    changes += [f"`seeds: {option.seeds}`"] if option.seeds > present_seeds else []
    return f"{' and '.join(changes)} (about {duration(option.seconds)} on one core)"
