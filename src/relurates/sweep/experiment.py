"""Fit a learner to a problem's samples, and test it. All that decides a learning cell's numbers starts here."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Protocol

from relurates.base.files import atomic
from relurates.learners.outputs import DivergedError
from relurates.problems.problem import Fit, Population
from relurates.sweep.cell import Result
from relurates.training.checkpoint import Checkpoint


class Trial(Protocol):
    """What a fit reads of its cell."""

    gamma: float
    size: int
    seed: int

    @property
    def learner(self) -> Any: ...
    @property
    def source(self) -> Any: ...
    @property
    def model(self) -> str | None: ...
    @property
    def predictions(self) -> str: ...


@lru_cache(maxsize=1)
def seed_population(source: Any, seed: int, gamma: float) -> Population:
    """The last one is kept for its test set, since a job's cells come in this order. A stack holds one at a time."""
    return source.population(seed, gamma)


def population_of(cell: Trial) -> Population:
    return seed_population(cell.source, cell.seed, cell.gamma)


def run_experiment(stack: Sequence[Trial], checkpoints: Sequence[Checkpoint]) -> Iterator[Result]:
    """The cells of a stack differ only in their seed."""
    learner = stack[0].learner
    samples = [population_of(cell).sample(cell.size) for cell in stack]
    fits = learner.fit_stack(samples, checkpoints)
    for cell, sample, fit in zip(stack, samples, fits, strict=True):
        if fit.predict is None:
            yield fit.columns
            continue
        try:
            measured, predictions = population_of(cell).evaluate(fit, sample)
        except DivergedError as error:
            yield fit.columns | {"status": "diverged", "reason": str(error)}
            continue
        if predictions:
            with atomic(cell.predictions) as scratch:
                predictions.save(scratch)
        if cell.model:
            save(learner, fit, None if fit.takes_columns else cell.source.encoder(cell.seed, sample), Path(cell.model))
        yield fit.columns | measured


def save(learner: Any, fit: Fit, encoder: Any, path: Path) -> None:
    """Keras has no layers for texts and image files, so their encoder is saved beside a Keras model."""
    if path.suffix == ".keras" and encoder and encoder.named_transformers_.keys() & {"text", "images"}:
        import joblib

        with atomic(path.with_suffix(".encoder.joblib")) as scratch:
            joblib.dump(encoder, scratch)
        encoder = None
    with atomic(path) as scratch:
        learner.save(fit, encoder, scratch)
