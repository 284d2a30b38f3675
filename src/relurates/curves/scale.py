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
    # Whether a score can miss the best on either side. `worst` then only names the side on which scores are quoted.
    is_two_sided: bool = False

    @property
    def higher_is_better(self) -> bool:
        return self.best > self.worst

    @property
    def highest_risk(self) -> float:
        return abs(self.worst - self.best)

    @property
    def risk_name(self) -> str:
        if self.is_two_sided:
            return f"|{self.best:g} − {self.name}|"
        return f"{self.best:g} − {self.name}" if self.higher_is_better else self.name

    def risk(self, score: Any) -> Any:
        if self.is_two_sided:
            return abs(score - self.best)
        return self.best - score if self.higher_is_better else score - self.best

    def score(self, risk: Any) -> Any:
        return self.best - risk if self.higher_is_better else self.best + risk

    def target_risk(self, target: float) -> float:
        """The risk of a score that a user would like to reach."""
        if not (isinstance(target, Real) and 0 < self.risk(target) < self.highest_risk):
            raise InputError(f"a target for the {self.name} should be a number {self.allowed}; got {target!r}.")
        return float(self.risk(target))

    @property
    def allowed(self) -> str:
        if self.is_two_sided:
            return f"other than {self.best:g}"
        if math.isinf(self.worst):
            return f"{'below' if self.higher_is_better else 'above'} {self.best:g}"
        low, high = sorted((self.best, self.worst))
        return f"between {low:g} and {high:g}"

    def interval(self, risk_low: Any, risk_high: Any) -> tuple[Any, Any]:
        """The lower and the upper score of an interval of risks."""
        ends = (risk_high, risk_low) if self.higher_is_better else (risk_low, risk_high)
        return self.score(ends[0]), self.score(ends[1])
