"""The proxy distance |½ − t(Φ0(x))| (margin paper, equation 17), from Φ0's logits."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import scipy  # loads each submodule on first use
from pydantic import Field

from relurates.base.settings import Count, Fraction, Positive, Section, Whole
from relurates.problems.filter import PROXY_RADIUS

CALIBRATION_EXPONENT = 5


class Proxy(Section):
    """The network Φ0, whose output stands in for the distance to the boundary."""

    hidden: Annotated[list[Annotated[Whole, Field(ge=1, le=4096)]], Field(min_length=1)] = [48, 32, 16]
    """Hidden widths."""
    steps: Count = 11_500
    """Adam steps at batch 32, rounded up to whole epochs. The default is 20 epochs of MNIST."""
    learning_rate: Positive = 1e-5
    """Adam's step size."""
    band: Annotated[float, Field(ge=0, le=0.5)] = 0.001
    """Share of the well-predicted training points, nearest to ½, that count as the boundary."""
    survival: Fraction = 0.5
    """Φ0's temperature is set so that this share of the training points survives γ = 5."""


@dataclass(frozen=True)
class Rescaling:
    """The map t, in logits: ±`band` go to ½, `lowest` to 0 and `highest` to 1.

    Φ0 is sigmoid(logit / temperature), and t is linear in Φ0 on either side of the band.
    """

    band: float
    lowest: float
    highest: float
    temperature: float

    @classmethod
    def fit(cls, logit: np.ndarray, label: np.ndarray, settings: Proxy) -> Rescaling | None:
        """Fit t to the training side. None if Φ0 has not learnt to tell the classes apart.

        At temperature 1 a confident Φ0 puts nearly every point at distance ½, and γ would change nothing.
        """
        right = logit[(logit >= 0) == label]
        band = np.quantile(np.abs(right), settings.band, method="lower") if len(right) else 0
        kept = right[np.abs(right) > band]
        if not (np.isfinite(logit).all() and (kept > 0).any() and (kept < 0).any()):
            return None

        def at(log_temperature: float) -> Rescaling:
            return cls(float(band), float(kept.min()), float(kept.max()), float(np.exp(log_temperature)))

        def surplus(log_temperature: float) -> float:
            distance = at(log_temperature).distance(kept, kept > 0)
            return np.mean((distance / PROXY_RADIUS) ** CALIBRATION_EXPONENT) - settings.survival

        # Colder, the band's edge would round to 0 or 1. Hotter, t is already linear in the logit.
        cold = np.log(max(band / 20, np.abs(kept).min() / 100))
        hot = np.log(100 * np.abs(kept).max())
        if surplus(cold) * surplus(hot) < 0:
            return at(scipy.optimize.brentq(surplus, cold, hot))
        return at(min(cold, hot, key=lambda end: abs(surplus(end))))

    def output(self, logit: np.ndarray | float) -> np.ndarray:
        """Φ0's output."""
        return 0.5 + np.tanh(np.divide(logit, 2 * self.temperature)) / 2

    def distance(self, logit: np.ndarray, label: np.ndarray) -> np.ndarray:
        """The proxy distance. It is 0 for mispredicted points and those in the band: every γ drops them."""
        edge = self.output(self.band)
        end = np.where(label, self.output(self.highest), self.output(-self.lowest))
        return PROXY_RADIUS * np.clip((self.output(np.where(label, logit, -logit)) - edge) / (end - edge), 0, 1)
