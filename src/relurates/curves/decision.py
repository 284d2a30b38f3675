"""What to do about more data: how much a target takes, counted from what the user has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from relurates.curves.measured import CONSTANT, MeasuredCurves
from relurates.curves.outlook import Outlook

EVEN = 0.5
LIKELY = 0.8
# No size beyond this multiple of the user's data is named, since nobody would act on it.
FARTHEST = 100
# More data buys little if ten times as much leaves this share of the risk above the Bayes risk.
LITTLE = 0.9
# In standard errors: a one-sided test at the level 5%, which succeeds four times in five.
LEVEL_REACH = 1.645
POWER_REACH = 0.842
POOLED_SIZES = 3
FAR_AHEAD = 2 / 3  # of the constant's risk


@dataclass(frozen=True)
class Plan:
    """How one learner's mean risk gets to a target. A size is infinite if it is beyond reach."""

    variant: str
    even_size: float
    likely_size: float
    chance_now: float  # with all that the user has
    farthest_chance: float


@dataclass(frozen=True)
class Decision:
    curves: MeasuredCurves

    @cached_property
    def last(self) -> pd.DataFrame:
        """Each learner's row of `curves.table` at its largest size with a result, the lowest risk first."""
        means = self.curves.table.dropna(subset="risk").sort_values("n", kind="stable")
        return means.drop_duplicates("variant", keep="last").sort_values("risk", kind="stable").set_index("variant")

    @property
    def best(self) -> str | None:
        """Apart from the constant."""
        return next((variant for variant in self.last.index if variant != CONSTANT), None)

    @cached_property
    def owned(self) -> int:
        """The rows or subjects that a final model could train on. A given test set is not among them."""
        if not self.curves.about:
            return int(self.last["n"].max())
        counts = self.curves.about["rows"].groupby("group")["rows"].sum()
        has_test_set = self.curves.test_fraction == 1
        if self.curves.unit == "rows":
            return int(counts["training" if has_test_set else "used"])
        return int(self.last["n"].max() if has_test_set else counts["subjects"])

    def beats(self, variant: str, other: str) -> bool:
        """Clearly, at the largest size that both have."""
        comparisons = self.curves.comparisons
        pair = comparisons[comparisons["variant"].isin([variant, other]) & comparisons["other"].isin([variant, other])]
        return bool(len(pair)) and pair.loc[pair["n"].idxmax(), "winner"] == variant

    @property
    def has_learnt(self) -> bool:
        """Whether the best learner is ahead of the constant: clearly, or by far where the seeds are too few to tell."""
        if self.best is None or CONSTANT not in self.last.index:
            return True
        is_far_ahead = self.last.loc[self.best, "risk"] < FAR_AHEAD * self.last.loc[CONSTANT, "risk"]
        return is_far_ahead or self.beats(self.best, CONSTANT)

    def expected(self, variant: str, size: float) -> tuple[float, float, float] | None:
        """The mean risk at this size, with its 95% interval. None if there is no forecast."""
        outlook = self.curves.outlooks.get(variant)
        if not (outlook and outlook.has_forecast):
            return None
        forecast = outlook.expected(np.array([size], float))
        risks = np.concatenate([forecast.estimate, forecast.low, forecast.high]).clip(
            max=self.curves.scale.highest_risk
        )
        return None if np.isnan(risks).any() else tuple(risks)

    def gains_little(self, variant: str) -> bool:
        now, later = (self.expected(variant, multiple * self.owned) for multiple in (1, 10))
        least = self.curves.bayes_risk
        return bool(now and later and later[0] - least >= LITTLE * (now[0] - least))

    def outdone(self) -> str | None:
        """The first learner of the user's choosing that ten times the data would not bring to the best one's level."""
        for variant in self.curves.cells.loc[~self.curves.cells["yardstick"], "variant"].unique():
            if self.best and variant != self.best and self.beats(self.best, variant):
                later = self.expected(variant, 10 * self.owned)
                if later and later[0] >= self.last.loc[self.best, "risk"]:
                    return variant
        return None

    def plan(self, target: float) -> Plan | None:
        """That of the learner which needs the least for a likely success. None if no learner has a curve."""
        plans = [self.plan_of(variant, outlook, target) for variant, outlook in self.curves.outlooks.items()]
        return min(plans, key=lambda plan: (plan.likely_size, plan.even_size, -plan.farthest_chance), default=None)

    def plan_of(self, variant: str, outlook: Outlook, target: float) -> Plan:
        """A chance counts only if no larger size that was measured has a lower one."""
        largest = outlook.sizes[-1]
        farthest = FARTHEST * max(self.owned, largest) if outlook.has_forecast else largest
        sizes = np.unique(
            np.append(np.geomspace(outlook.sizes[0], farthest, 800), [largest, min(self.owned, farthest)])
        )
        chances = np.nan_to_num(outlook.expected(sizes).chance(target))
        is_measured = sizes <= largest
        chances[is_measured] = np.minimum.accumulate(chances[is_measured][::-1])[::-1]
        if outlook.means[-1] == 0:  # the test rows resolve no risk below their limit
            chances *= outlook.limits[-1] <= target

        def first_size(chance: float) -> float:
            return float(sizes[chances >= chance].min(initial=np.inf))

        chance_now = float(np.interp(self.owned, sizes, chances))
        return Plan(variant, first_size(EVEN), first_size(LIKELY), chance_now, float(chances.max()))

    def chance_of_one_model(self, variant: str, size: float, target: float) -> float:
        """Single models scatter about the mean. NaN if the seeds do not show by how much."""
        scatter = model_scatter(self.curves.learners[variant])
        if np.isnan(scatter):
            return np.nan
        return float(self.curves.outlooks[variant].expected(np.array([size])).widened(scatter).chance(target)[0])

    def test_size(self, variant: str, size: float, target: float) -> float:
        """How many test rows or subjects would show that a model of the expected risk at this size meets the target."""
        risk = float(self.curves.outlooks[variant].expected(np.array([size])).estimate[0])
        if not 0 < risk < target:
            return np.nan
        at_target, at_risk = (np.sqrt(unit_variance(self.curves, variant, own)) for own in (target, risk))
        return float(((LEVEL_REACH * at_target + POWER_REACH * at_risk) / (target - risk)) ** 2)


def model_scatter(cells: pd.DataFrame) -> float:
    """The standard deviation of one model's true risk, as a share of the mean, over the largest sizes.

    The seeds' variance holds their test rows' error too. Two ways to take that out each leave some of it, so the
    smaller counts: to subtract the standard errors, and to subtract each seed's mean over the sizes.
    """
    largest = cells[cells["n"].isin(np.unique(cells["n"])[-POOLED_SIZES:])]
    by_size = largest.groupby("n")["risk"]
    mean = by_size.transform("mean")
    if by_size.count().min() < 2 or not mean.all():
        return np.nan
    shares = largest["risk"] / mean
    variance = shares.groupby(largest["n"]).var().mean()
    estimates = [variance - ((largest["risk_se"] / mean) ** 2).mean()]
    if (sizes := by_size.ngroups) > 1 and largest["seed"].nunique() > 1:
        deviations = shares - shares.groupby(largest["seed"]).transform("mean")
        estimates.append(deviations.groupby(largest["n"]).var().mean() * sizes / (sizes - 1))
    return float(np.sqrt(max(0, np.nanmin(estimates))))


def unit_variance(curves: MeasuredCurves, variant: str, risk: float) -> float:
    """The squared standard error of a test on one row or subject, for a model of this risk. NaN if it is not known."""
    cells = curves.learners[variant]
    last = cells[cells["n"] == cells["n"].max()].reindex(columns=["risk", "risk_se", "test_size", "test_clusters"])
    last = last.astype(float)
    is_by_row = curves.unit == "rows" and last["test_size"].notna().all()
    has_blocks = curves.unit == "rows" and cells.get("split", pd.Series()).isin(["time", "stretches"]).any()
    count = last["test_size"] if is_by_row else last["test_clusters"] * (np.nan if has_blocks else 1)
    variance = (count * last["risk_se"] ** 2).mean()
    if not (variance > 0 and last["risk"].any()):
        return risk * (1 - risk) if curves.unit == "rows" and curves.scale.name in ("error", "accuracy") else np.nan
    # A count of errors varies as its mean does, and a loss with no upper limit as the square of that.
    power = 1 if np.isfinite(curves.scale.highest_risk) else 2
    return float(variance * (risk / last["risk"].mean()) ** power)
