"""Fit a learner to a problem's samples, and test it. All that decides a learning cell's numbers starts here."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from relurates.base.files import atomic
from relurates.sweep.cell import Result
from relurates.sweep.machine import Machine
from relurates.training.checkpoint import Checkpoint

if TYPE_CHECKING:
    from relurates.sweep.learning import LearningCell


def start_learner(cell: "LearningCell", machine: Machine) -> str:
    return cell.setup.learner.start(machine.gpu, machine.stack_size)


def run_experiment(stack: Sequence["LearningCell"], checkpoints: Sequence[Checkpoint]) -> Iterator[Result]:
    """The cells of a stack differ only in their seed."""
    learner = stack[0].setup.learner
    problem = stack[0].source.problem
    populations = [problem.population(cell.source.folder(cell.seed), cell.seed, cell.gamma) for cell in stack]
    samples = [population.sample(stack[0].size) for population in populations]
    fits = learner.fit_stack(samples, checkpoints)
    for cell, population, sample, fit in zip(stack, populations, samples, fits, strict=True):
        if fit.predict is None:
            yield fit.columns
            continue
        measured = population.measure(fit.predict, sample)
        if cell.model:
            with atomic(cell.model) as scratch:
                learner.save(fit, cell.source.encoder(cell.seed), scratch)
        yield fit.columns | measured
