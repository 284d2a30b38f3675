"""What is known beside a learner's own test errors. Every part is optional."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

# A curve says nothing of a size that lies further outside its own, in log n.
NEAR = 0.1


@dataclass(frozen=True)
class MeanCurve:
    log_size: np.ndarray
    mean: np.ndarray

    @classmethod
    def of(cls, size: ArrayLike, error: ArrayLike) -> Self:
        """From one point for each size and seed. Those whose error is NaN are left out."""
        errors = np.asarray(error, float)
        is_known = np.isfinite(errors)
        sizes, index, counts = np.unique(np.asarray(size, float)[is_known], return_inverse=True, return_counts=True)
        return cls(np.log(sizes), np.bincount(index, errors[is_known]) / counts)

    def reaches(self, log_size: float) -> bool:
        """Whether it has a value at this size, and a smaller size to show a trend."""
        return len(self.log_size) > 1 and self.log_size[0] + NEAR < log_size <= self.log_size[-1] + NEAR

    def at(self, log_size: Any) -> Any:
        return np.interp(log_size, self.log_size, self.mean)

    def scaled_as(self, part: MeanCurve, whole: MeanCurve) -> MeanCurve:
        """This curve times the ratio of two others, which is 1 where the `whole` is 0."""
        if not (len(part.mean) and len(whole.mean)):
            return UNKNOWN
        wholes = whole.at(self.log_size)
        ratio = np.divide(part.at(self.log_size), wholes, out=np.ones(len(wholes)), where=wholes > 0)
        return MeanCurve(self.log_size, self.mean * ratio)


UNKNOWN = MeanCurve(np.empty(0), np.empty(0))


@dataclass(frozen=True)
class Context:
    """All errors are in the unit of the curve that is forecast."""

    training: MeanCurve = UNKNOWN  # the learner's error on its own training samples
    # Whether `training` is only inferred, from how the training and the test error compare in another measure.
    is_inferred: bool = False
    others: Sequence[MeanCurve] = ()  # of other learners on the same problem
    constant: float = np.nan  # the error of a prediction that ignores the features
    is_linear: bool = False

    def mapped(self, change: Callable[[np.ndarray], np.ndarray]) -> Context:
        """With every error changed in this way."""
        training, *others = (MeanCurve(own.log_size, change(own.mean)) for own in (self.training, *self.others))
        return replace(self, training=training, others=others, constant=float(change(np.array(self.constant))))


NOTHING = Context()
