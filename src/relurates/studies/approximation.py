"""Sup errors of the ReLU^k paper's constructions, on points that they did not use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from relurates import theory
from relurates.constructions.compression import compress, sample_neurons
from relurates.constructions.convolution import compile_cnn
from relurates.constructions.smoothing import approximate, smooth
from relurates.networks.shallow import ShallowNetwork, kappa
from relurates.rates import rate_table
from relurates.seeding import generator
from relurates.settings.approximation import Approximation
from relurates.targets import Function, Weierstrass, probe_points, variation_target

Row = dict[str, Any]
CURVE = ["claim", "method", "target", "dim", "k", "alpha"]
COLUMNS = [*CURVE, "seed", "error", "degree", "width", "depth", "norm", "theory"]
# The columns of cells.csv that each claim relates, as (size, measured value).
CLAIMS = {
    "error_vs_norm": ("norm", "error"),
    "error_vs_degree": ("degree", "error"),
    "norm_vs_degree": ("degree", "norm"),
    "norm_vs_log_degree": ("log_degree", "norm"),
    "variation_error_vs_width": ("width", "error"),
    "holder_error_vs_width": ("width", "error"),
    "deep_error_vs_width": ("width", "error"),
    "deep_error_vs_norm": ("norm", "error"),
    "cnn_error_vs_depth": ("depth", "error"),
}


@dataclass(frozen=True)
class Trial:
    """One random target. An `alpha` of None is a target of variation norm 1."""

    dim: int
    power: int
    alpha: float | None
    seed: int
    points: int
    target_width: int

    @cached_property
    def target(self) -> Any:
        rng = generator("approximation target", self.dim, self.seed)
        if self.alpha is None:
            return variation_target(self.dim, self.power, rng, self.target_width)
        return Weierstrass.draw(self.dim, self.alpha, rng, radial=self.dim > 2)

    @cached_property
    def probes(self) -> tuple[np.ndarray, np.ndarray]:
        x = probe_points(self.points, self.dim, generator("probes", self.dim, self.seed))
        return x, self.target(x)

    def shallow(self, width: int) -> ShallowNetwork:
        if self.alpha is None:
            return compress(self.target, width, self.seed)
        return approximate(self.target, self.dim, width, self.power)

    def row(self, claim: str, approximant: Function, method: str = "construction", **sizes: float) -> Row:
        x, truth = self.probes
        curve = (claim, method, "holder" if self.alpha else "variation", self.dim, self.power, self.alpha)
        slope = -0.5 if method == "sampling" else theory.width_slope(self.dim, self.alpha, self.power)
        measured = {"seed": self.seed, "error": np.abs(approximant(x) - truth).max(), "theory": slope}
        return dict(zip(CURVE, curve, strict=True)) | measured | sizes


def trials(settings: Approximation, dim: int, power: int, alphas: list[Any]) -> Iterator[Trial]:
    for alpha, seed in product(alphas, range(settings.seeds)):
        yield Trial(dim, power, alpha, seed, settings.points, settings.compression.target_width)


def smoothing_rows(settings: Approximation) -> Iterator[Row]:
    """Theorem 2.1. Error against norm is a power law only below the critical α; the other claims hold for all."""
    section = settings.smoothing
    for dim, power in product(section.dims, settings.powers):
        critical = theory.critical_smoothness(dim, power)
        alphas = sorted({*settings.alphas, *(critical + extra for extra in section.beyond_critical)})
        for trial, degree in product(trials(settings, dim, power, alphas), section.degrees_for(dim)):
            network, alpha = smooth(trial.target, dim, degree, power), float(trial.alpha or 0)
            row = trial.row("error_vs_degree", network, degree=degree, norm=network.norm)
            yield row | {"theory": -alpha}
            if alpha == critical:
                yield row | {"claim": "norm_vs_log_degree", "theory": 0.5}
            else:
                yield row | {"claim": "norm_vs_degree", "theory": max(0, critical - alpha)}
            if alpha < critical:
                yield row | {"claim": "error_vs_norm", "theory": theory.holder_norm_slope(dim, alpha, power)}


def compression_rows(settings: Approximation) -> Iterator[Row]:
    """Lemma 2.3, beside Proposition 2.2."""
    for dim, power in product(settings.compression.dims, settings.powers):
        for trial, width in product(trials(settings, dim, power, [None]), settings.compression.widths):
            sampled = sample_neurons(trial.target, width, trial.seed)
            for method, network in (("construction", trial.shallow(width)), ("sampling", sampled)):
                yield trial.row("variation_error_vs_width", network, method, width=width, norm=network.norm)


def holder_rows(settings: Approximation) -> Iterator[Row]:
    """Corollary 2.4."""
    for dim, power in product(settings.holder.dims, settings.powers):
        for trial, width in product(trials(settings, dim, power, settings.alphas), settings.holder.widths):
            network = trial.shallow(width)
            yield trial.row("holder_error_vs_width", network, width=network.width, norm=network.norm)


def relu_trials(settings: Approximation, dims: list[int]) -> Iterator[Trial]:
    """The targets of Corollaries 4.5 and 4.9."""
    for dim in dims:
        alphas = [alpha for alpha in settings.alphas if alpha < theory.critical_smoothness(dim)]
        yield from trials(settings, dim, 1, [*alphas, None])


def deep_rows(settings: Approximation) -> Iterator[Row]:
    """Corollary 4.5. Here `norm` is κ(θ)."""
    for trial, width in product(relu_trials(settings, settings.deep.dims), settings.deep.widths):
        shallow = trial.shallow(width)
        network, used = shallow.to_dense(settings.deep.depth), shallow.width if trial.alpha else width
        row = trial.row("deep_error_vs_width", network, width=used, depth=settings.deep.depth, norm=kappa(network))
        yield row
        if trial.alpha:
            yield row | {"claim": "deep_error_vs_norm", "theory": theory.holder_norm_slope(trial.dim, trial.alpha)}


def cnn_rows(settings: Approximation) -> Iterator[Row]:
    """Corollary 4.9."""
    for trial, width in product(relu_trials(settings, settings.cnn.dims), settings.cnn.widths):
        shallow = trial.shallow(width)
        network = compile_cnn(shallow, settings.cnn.filter_length)
        yield trial.row("cnn_error_vs_depth", network, width=shallow.width, depth=network.depth)


PARTS: dict[str, Callable[[Approximation], Iterator[Row]]] = {
    "smoothing": smoothing_rows,
    "compression": compression_rows,
    "holder": holder_rows,
    "deep": deep_rows,
    "cnn": cnn_rows,
}


def part_table(settings: Approximation, part: str) -> pd.DataFrame:
    return pd.DataFrame(PARTS[part](settings), columns=COLUMNS)


def on_axes(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells with the columns `size` and `value` that their claims relate."""
    cells = cells.assign(log_degree=np.log(2 * cells["degree"].astype(float)))
    claims = [cells.assign(size=cells[x], value=cells[y])[cells["claim"] == claim] for claim, (x, y) in CLAIMS.items()]
    return pd.concat(claims)


def rates_table(cells: pd.DataFrame) -> pd.DataFrame:
    return rate_table(on_axes(cells), CURVE, "size", "value")
