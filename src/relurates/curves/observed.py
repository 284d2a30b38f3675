"""A measured learning curve as the forecaster sees it: the log of the mean error at each size, and its noise."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from relurates.base.errors import InputError

MAX_POINTS = 24


@dataclass(frozen=True)
class Observed:
    """`height` is log(mean error + `offset`). The offset is 0 unless some error is."""

    log_size: np.ndarray
    height: np.ndarray
    noise: np.ndarray  # the standard error of each height, apart from what all sizes share; NaN if unknown
    extremes: np.ndarray  # (sizes, 2): how far the best and the worst seed lie from the height
    shared_noise: float  # the standard error of the level, from the seeds' own offsets
    repeats: float
    offset: float

    @classmethod
    def of(cls, size: np.ndarray, error: np.ndarray, seed: np.ndarray | None) -> Self:
        """From `checked` points, of which at least one error is positive."""
        sizes, index, counts = np.unique(size, return_inverse=True, return_counts=True)
        # Half of what one more mistake would add to the mean.
        offset = 0.0 if error.all() else error[error > 0].min() / (2 * counts.mean())
        level = np.bincount(index, error) / counts + offset
        deviation = (error + offset) / level[index] - 1

        extremes = np.zeros((len(sizes), 2))
        np.minimum.at(extremes[:, 0], index, np.log1p(deviation))
        np.maximum.at(extremes[:, 1], index, np.log1p(deviation))

        shared_noise = 0.0
        if seed is not None and len(seeds := np.unique(seed)) > 1 and len(sizes) > 1:
            own = np.searchsorted(seeds, seed)
            seed_offsets = np.bincount(own, deviation) / np.bincount(own)
            if len(seeds) <= len(error) / 2:
                shared_noise = float(seed_offsets.std(ddof=1) / np.sqrt(len(seeds)))
                deviation = (deviation - seed_offsets[own]) * np.sqrt(len(sizes) / (len(sizes) - 1))
        with np.errstate(invalid="ignore", divide="ignore"):
            variance = np.bincount(index, deviation**2) / np.where(counts > 1, counts * (counts - 1), np.nan)
        return cls(
            np.log(sizes), np.log(level), np.sqrt(variance), extremes, shared_noise, float(counts.mean()), float(offset)
        )

    def thinned(self) -> Observed:
        """The same curve on few points, by averaging neighbouring sizes."""
        if len(self.log_size) <= MAX_POINTS:
            return self
        edges = np.linspace(self.log_size[0], self.log_size[-1], MAX_POINTS + 1)[1:-1]
        _, index, counts = np.unique(np.digitize(self.log_size, edges), return_inverse=True, return_counts=True)

        def mean(values: np.ndarray) -> np.ndarray:
            return np.bincount(index, values) / counts

        log_size = mean(self.log_size)
        height = np.log(mean(np.exp(self.height - self.height.max()))) + self.height.max()
        noise = np.sqrt(mean(self.noise**2) / counts)
        extremes = np.column_stack([mean(side) for side in self.extremes.T])
        return Observed(log_size, height, noise, extremes, self.shared_noise, self.repeats, self.offset)

    def flattened(self, root: float) -> Observed:
        """The curve of this root of the error."""
        scaled = {name: getattr(self, name) / root for name in ("height", "noise", "extremes", "shared_noise")}
        return replace(self, **scaled)

    def smooth_noise(self) -> np.ndarray:
        """Each size's noise, steadied by its neighbours'. Without repeats, it is the curve's own roughness."""
        known = ~np.isnan(self.noise)
        if not known.any():
            return np.full(len(self.height), self.roughness())
        nearness = np.exp(-np.abs(self.log_size[:, None] - self.log_size[known]))
        return np.sqrt(nearness @ self.noise[known] ** 2 / nearness.sum(axis=1))

    def roughness(self) -> float:
        """The scatter of each point about the line between its neighbours, with more weight on the larger sizes."""
        x = self.log_size
        y = self.height
        if len(x) < 3:
            return 0.1
        share = (x[1:-1] - x[:-2]) / (x[2:] - x[:-2])
        scatter = (y[1:-1] - (1 - share) * y[:-2] - share * y[2:]) ** 2 / (1 + share**2 + (1 - share) ** 2)
        return float(np.sqrt(np.average(scatter, weights=np.exp((x[1:-1] - x[-1]) / 1.5))))


def checked(
    size: ArrayLike, error: ArrayLike, seed: ArrayLike | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
    """The points as arrays, without those whose error is NaN."""
    sizes = np.asarray(size, float)
    errors = np.asarray(error, float)
    seeds = None if seed is None else np.asarray(seed)
    if sizes.ndim != 1 or sizes.shape != errors.shape or (seeds is not None and seeds.shape != sizes.shape):
        raise InputError("sizes, errors and seeds must be lists of one length")
    known = ~np.isnan(errors)
    if not (
        np.isfinite(sizes).all()
        and (sizes > 0).all()
        and np.isfinite(errors[known]).all()
        and (errors[known] >= 0).all()
    ):
        raise InputError("sizes must be positive, errors must not be negative, and both must be finite")
    return sizes[known], errors[known], None if seeds is None else seeds[known]
