"""What a curve's values are, and which way is better."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from relurates.base.errors import InputError


@dataclass(frozen=True)
class Scale:
    """A measure as people quote it, its score. Its risk is the distance from the best score, so lower is better."""

    name: str
    best: float = 0
    worst: float = math.inf

    @property
    def higher_is_better(self) -> bool:
        return self.best > self.worst

    @property
    def highest_risk(self) -> float:
        return abs(self.worst - self.best)

    @property
    def risk_name(self) -> str:
        return f"{self.best:g} − {self.name}" if self.higher_is_better else self.name

    def risk(self, score: Any) -> Any:
        return self.best - score if self.higher_is_better else score - self.best

    def score(self, risk: Any) -> Any:
        return self.best - risk if self.higher_is_better else self.best + risk

    def target_risk(self, target: float) -> float:
        """The risk of a score that a user would like to reach."""
        if not (isinstance(target, Real) and 0 < self.risk(target) < self.highest_risk):
            low, high = sorted((self.best, self.worst))
            allowed = f"between {low:g} and {high:g}" if math.isfinite(high) else f"above {low:g}"
            raise InputError(f"a target for the {self.name} should be a number {allowed}; got {target!r}.")
        return float(self.risk(target))

    def interval(self, risk_low: Any, risk_high: Any) -> tuple[Any, Any]:
        """The lower and the upper score of an interval of risks."""
        ends = (risk_high, risk_low) if self.higher_is_better else (risk_low, risk_high)
        return self.score(ends[0]), self.score(ends[1])
