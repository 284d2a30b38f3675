"""An estimator's own cross-validation: its folds by subject, and the samples that are too small for it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from relurates.learners.parts import arguments, is_sampler

# scikit-learn raises a plain ValueError for each of these, so only its words tell them from a fault of the model.
TOO_SMALL = re.compile(
    r"Cannot have number of (splits|folds).*"
    r"|n_splits=\d+ cannot be greater than the number of members.*"
    r"|Requesting \d+-fold cross-validation but provided less.*"
    r"|Too many splits=.*"
    r"|The least populated class.*"
    r"|The groups parameter contains fewer than.*"
    r"|min_resources_=\d+ is greater than max_resources_.*"
    r"|This solver needs samples of at least 2 classes.*"
    r"|The number of classes has to be greater than one.*"
    r"|Expected n_neighbors <=? n_samples.*"
)


def shortage(error: ValueError) -> str | None:
    """The reason to skip a cell, if this error says that the sample has too few rows."""
    found = TOO_SMALL.search(str(error))
    return f"the sample is too small for the estimator: {found.group()}" if found else None


@contextmanager
def folds_by_group(estimator: Any, x: Any, y: np.ndarray, groups: np.ndarray | None) -> Iterator[None]:
    """In this block, each group splitter is replaced by its folds. Few estimators take `groups`, but all take those."""
    owners = [] if groups is None else list(fitted_to_all_rows(estimator))
    splitters = [(owner, owner.cv) for owner in owners if takes_groups(arguments(owner).get("cv"))]
    for owner, splitter in splitters:
        owner.cv = list(splitter.split(x, y, groups))
    yield
    for owner, splitter in splitters:
        owner.cv = splitter


def fitted_to_all_rows(estimator: Any) -> Iterator[Any]:
    """The estimator, and the steps of a pipeline that get its rows as they are."""
    yield estimator
    if isinstance(estimator, Pipeline):
        for _, step in takewhile(lambda named: not is_sampler(named[1]), estimator.steps):
            yield from fitted_to_all_rows(step)


def takes_groups(splitter: Any) -> bool:
    routing = getattr(splitter, "get_metadata_routing", None)
    return bool(routing and routing().consumes("split", ["groups"]))
