"""One seed's split of a user's table: its samples, and the test of a fit."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from relurates.base.seeding import generator
from relurates.data.encoders.kinds.label_means import TargetEncoding
from relurates.measures.predictions import MOST_VALUES, Predictions
from relurates.problems.held_out import class_count, held_out_rows, in_chunks, measured
from relurates.problems.pool import Pool
from relurates.problems.problem import Fit, Population, Predictor, Sample, ShortageError
from relurates.problems.risk import predicted_classes

if TYPE_CHECKING:
    import pandas as pd

    from relurates.data.tabular.table import LoadedTable


class TableRows(Population):
    """A sample is a choice of the training rows. Categories of many values are encoded anew for each."""

    def __init__(self, problem: Any, pool: Pool, seed: int, table: Callable[[], LoadedTable] | None) -> None:
        self.problem = problem
        self.pool = pool
        self.seed = seed
        self.table = table
        self.classes = class_count(pool)
        self.splitter = problem.splitter
        self.has_subjects = problem.split == "group"
        self.own_measure = problem.stored_measure
        # A pool that release 0.2.0 stored names neither its rows nor their clusters.
        rows, clusters = (np.arange(len(pool)) if own is None else np.asarray(own) for own in (pool.row, pool.cluster))
        self.train_rows, self.test_rows = np.split(rows, [pool.train])
        self.units = clusters[: pool.train]
        self.test = held_out_rows(pool)

    def check_size(self, size: int) -> None:
        if size > (available := self.splitter.largest_size(self.units)):
            raise ShortageError(f"only {available} {'subjects' if self.has_subjects else 'rows'} are not held out")
        if not len(self.test.labels):
            raise ShortageError("no row could be held out without its copies")
        if size < 2 and not self.classes:
            raise ShortageError("a regression needs a size of at least 2")

    def sample(self, size: int) -> Sample:
        axes = (0, size, self.seed)
        rng = generator("sample", *axes)
        chosen = self.splitter.sample(self.units, size, rng)
        sample = Sample(
            x=self.pool.points(chosen),
            y=self.pool.label[chosen],
            seed=self.seed,
            axes=axes,
            classes=self.classes,
            is_standardised=True,
            is_balanced=self.own_measure.balances_classes,
            rows=None if self.pool.row is None else self.train_rows[chosen],
            groups=self.units[chosen] if self.has_subjects else None,
            table=self.table,
        )
        if self.pool.codes is not None:
            encoder = TargetEncoding().of_codes()
            means = encoder.fit_transform(self.pool.codes[chosen], sample.y)
            sample = sample.but(x=np.hstack([sample.x, means], dtype=np.float32), encoder=encoder)
        return grown(sample, self.problem.smote_factor, rng) if self.problem.smote else sample

    def raw_columns(self, rows: np.ndarray | None) -> pd.DataFrame:
        assert self.table
        return self.table().raw.iloc[rows]

    def test_points(self, sample: Sample) -> np.ndarray:
        points = self.pool.points(slice(self.pool.train, None))
        if self.pool.codes is None:
            return points
        means = sample.encoder.transform(self.pool.codes[self.pool.train :])
        return np.hstack([points, means], dtype=np.float32)

    def measure(self, predict: Predictor, sample: Sample) -> dict[str, Any]:
        return self.evaluate(Fit(predict), sample)[0]

    def evaluate(self, fit: Fit, sample: Sample) -> tuple[dict[str, Any], Predictions]:
        assert fit.predict
        inputs = self.raw_columns(self.test_rows) if fit.takes_columns else self.test_points(sample)
        outputs = in_chunks(fit.predict, inputs)
        fitted = in_chunks(fit.predict, self.raw_columns(sample.rows) if fit.takes_columns else sample.x)
        columns = {"measure": self.own_measure.kind}
        columns |= measured(self.test, self.own_measure, outputs, fitted, sample)

        kept = self.kept_positions(sample.classes)
        stored = {"classes": predicted_classes(outputs)[kept]} if sample.classes else {"numbers": outputs[kept]}
        for name, predict in (("probabilities", fit.probabilities), ("scores", fit.scores)):
            if predict:
                stored[name] = in_chunks(predict, inputs.take(kept, axis=0)).astype(np.float32)
        return columns, Predictions(self.test_rows[kept], self.test.labels[kept], self.test.clusters[kept], stored)

    def kept_positions(self, classes: int) -> np.ndarray:
        """The test rows whose predictions are kept: all, unless there are too many."""
        count = len(self.test_rows)
        most = MOST_VALUES // max(1, classes)
        if count <= most:
            return np.arange(count)
        return np.sort(generator("kept predictions", self.seed).choice(count, most, replace=False))


def grown(sample: Sample, factor: float, rng: np.random.Generator) -> Sample:
    """SMOTE sees the sample alone, so n still counts what was labelled. A point that it makes is row -1."""
    from relurates.problems.smote import oversample_small

    x, y = oversample_small(sample.x, sample.y, factor, rng)
    rows = np.full(len(y), -1)
    rows[: len(sample.y)] = sample.rows
    order = rng.permutation(len(y))
    return sample.but(x=x[order], y=y[order], rows=rows[order], groups=None, table=None)
