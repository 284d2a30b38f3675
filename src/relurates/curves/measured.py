"""The learning curves of several learners on one problem, and what follows from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from relurates.base.errors import InputError
from relurates.curves import prospects
from relurates.curves.backtest import BACKTEST_COLUMNS, backtest, last_seen
from relurates.curves.comparison import POINT, mean_curves, paired_differences
from relurates.curves.context import NOTHING
from relurates.curves.origins import disagreement
from relurates.curves.outlook import Outlook
from relurates.curves.rate import SMALLEST_RISK, fit_rate
from relurates.curves.scale import Scale
from relurates.curves.status import count_statuses
from relurates.curves.two_sided import with_signed_scores

# The baseline that learns nothing. It gets no forecast.
CONSTANT = "constant"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MeasuredCurves:
    """Each table is worked out when it is first asked for."""

    # A row for each fit: `variant`, `n`, `seed`, `status`, `risk`, `risk_se`, and whether it is a `yardstick`.
    # It may have `train_risk`, the risk on the training sample.
    cells: pd.DataFrame
    scale: Scale
    problem: str
    # What a size n counts: rows, or subjects such as patients.
    unit: str = "rows"
    # The share of one data set that each seed tests on; 0 if each has test points of its own.
    test_fraction: float = 0
    # Whether the test rows come after the training rows. Seeds with test rows of their own are then origins.
    is_in_time: bool = False
    # Whether each cell has its own sample and test points, and so shares nothing with the others of its seed.
    is_independent: bool = False
    # Whether the risks are those on new data. If not, there is nothing to forecast.
    is_on_new_data: bool = True
    target_risks: Sequence[float] | None = None
    budget: int | None = None
    label_cost: float | None = None  # of one more row or subject
    # What tells these curves from others of the same problem: as columns of the tables, and in words.
    labels: Mapping[str, Any] = field(default_factory=dict)
    condition: str = ""
    cautions: Sequence[str] = ()
    # Of a user's data: the frames `rows`, `columns`, `notes`, `learners` and `class_errors`.
    about: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.problem} {self.condition}".strip()

    @cached_property
    def table(self) -> pd.DataFrame:
        """curves.csv: each learner's mean at each size, with its 95% interval."""
        table = mean_curves(self.cells, self.test_fraction)
        table["risk_high"] = table["risk_high"].clip(upper=self.scale.highest_risk)
        table["yardstick"] = table["variant"].isin(self.cells.loc[self.cells["yardstick"], "variant"])
        table["measure"] = self.scale.name
        table["score"] = self.scale.score(table["risk"])
        table["score_low"], table["score_high"] = self.scale.interval(table["risk_low"], table["risk_high"])
        if self.scale.is_two_sided:
            table = with_signed_scores(table, self.cells, self.scale, self.test_fraction)
        if "lower_bound" in self.cells:
            bounds = self.cells.astype({"lower_bound": float}).groupby(POINT, sort=False)["lower_bound"]
            table["lower_bound"] = bounds.mean().array
        if "train_rows" in self.cells:
            rows = self.cells.astype({"train_rows": float}).groupby(POINT, sort=False)["train_rows"].mean()
            table["rows"] = rows.round().astype("Int64" if rows.hasnans else int).array
        return self.labelled(table)

    def scale_of(self, variant: str) -> Scale:
        """A two-sided score is forecast on the side where this learner's last one lies."""
        scores = self.table.loc[self.table["variant"] == variant, "score"].dropna()
        is_above = self.scale.is_two_sided and len(scores) and scores.iloc[-1] > self.scale.best
        return replace(self.scale, worst=np.inf) if is_above else self.scale

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """comparisons.csv: the paired differences between the learners' risks."""
        return self.labelled(paired_differences(self.cells, self.test_fraction))

    @cached_property
    def rates(self) -> pd.DataFrame:
        """rates.csv: the slope of the risk against n on log-log axes, for each learner that is no yardstick."""
        cells = self.cells[~self.cells["yardstick"]]
        rows = []
        for variant, curve in self.with_risks(cells).groupby("variant", sort=False):
            limit = curve["risk_limit"].fillna(SMALLEST_RISK)
            noise = {"standard_error": curve["risk_se"], "test_fraction": self.test_fraction}
            rate = fit_rate(curve["n"], curve["risk"], curve["seed"], limit, **noise)
            rows.append({"variant": variant} | rate.judged(np.nan))
        return self.labelled(pd.DataFrame(rows).merge(count_statuses(cells, ["variant"])))

    @cached_property
    def forecasts(self) -> pd.DataFrame:
        """forecasts.csv: the risk to expect from the largest size on."""
        rows = [
            {"variant": variant} | point
            for variant, outlook in self.outlooks.items()
            for point in prospects.fan(outlook, self.scale.highest_risk, self.budget)
        ]
        return self.labelled(pd.DataFrame(rows, columns=prospects.FORECAST_COLUMNS))

    @cached_property
    def sample_sizes(self) -> pd.DataFrame:
        """sample_sizes.csv: what each learner needs for each target. Unset targets are chosen from the curves."""
        if self.target_risks or self.outlooks.keys() <= self.withheld.keys():
            return self.sizes_for(self.target_risks or [])
        trivial = prospects.trivial_risk(self.constant_cells, self.scale.highest_risk)
        return self.sizes_for(prospects.sensible_targets(list(self.outlooks.values()), trivial))

    @cached_property
    def backtest(self) -> pd.DataFrame:
        """backtest.csv: how each curve's largest size is forecast from its smaller ones."""

        @cache
        def outlooks_up_to(size: float) -> dict[str, Outlook]:
            return replace(self, cells=self.cells[self.cells["n"] <= size]).outlooks

        rows = []
        for variant, outlook in self.outlooks.items():
            seen = last_seen(outlook)
            rows.append({"variant": variant} | (backtest(outlooks_up_to(seen)[variant], outlook) if seen else {}))
        return self.labelled(pd.DataFrame(rows, columns=BACKTEST_COLUMNS))

    def forecast(self, sizes: ArrayLike) -> pd.DataFrame:
        """The score to expect of each learner at these training sizes, which count subjects if there are any.

        Returns:
            A frame of `learner`, `n`, `estimate`, and the 95% interval from `low` to `high`. The values are NaN below
            the smallest size that was measured, and above 1,000 times the largest.
        """
        at = np.ravel(sizes)
        if at.dtype.kind not in "iuf" or not (np.isfinite(at) & (at > 0)).all():
            raise InputError(f"the sizes should be positive numbers; got {sizes!r}.")
        rows: list[tuple] = []
        for learner, outlook in self.outlooks.items():
            risk, risk_low, risk_high, *_ = prospects.quantiles_at(outlook, at, self.scale.highest_risk).T
            scale = self.scale_of(learner)
            points = zip(at, scale.score(risk), *scale.interval(risk_low, risk_high), strict=True)
            rows += [(learner, *point) for point in points]
        return pd.DataFrame(rows, columns=["learner", "n", "estimate", "low", "high"])

    def needed(self, target: float) -> pd.DataFrame:
        """The training size at which each learner's mean score reaches a target.

        Returns:
            A frame of `learner`, `answer`, the size `n` with its 95% interval from `n_low` to `n_high`, `reason`, and
            whether the learner is the `best` for this target.
        """
        sizes = self.sizes_for([self.scale.target_risk(target)]).rename(columns={"variant": "learner"})
        return sizes[["learner", "answer", "n", "n_low", "n_high", "reason", "best"]]

    def sizes_for(self, target_risks: Sequence[float]) -> pd.DataFrame:
        rows = [
            {"variant": variant} | row
            for variant, outlook in self.outlooks.items()
            for row in prospects.target_rows(outlook, self.scale.highest_risk, target_risks, self.budget)
        ]
        return self.labelled(prospects.with_best(pd.DataFrame(rows, columns=prospects.SIZE_COLUMNS)))

    @cached_property
    def learners(self) -> dict[str, pd.DataFrame]:
        """The cells of each curve that gets a forecast."""
        if not self.is_on_new_data:
            return {}
        cells = self.with_risks(self.cells[self.cells["variant"] != CONSTANT]).dropna(subset="risk")
        if self.is_independent:  # one seed for all tells the forecaster that they share no offset
            cells = cells.assign(seed=0)
        return dict(iter(cells.groupby("variant", sort=False)))

    @cached_property
    def constant_cells(self) -> pd.DataFrame:
        return self.cells[self.cells["variant"] == CONSTANT].dropna(subset="risk")

    @cached_property
    def outlooks(self) -> dict[str, Outlook]:
        outlooks = {}
        for variant, curve in self.learners.items():
            others = [other for name, other in self.learners.items() if name != variant]
            context = prospects.context_of(variant, curve, others, self.constant_cells)
            if self.scale.is_two_sided:  # its risk is no loss that training lowers
                context = NOTHING
            outlook = prospects.outlook_of(curve, context, self.test_fraction, self.has_origins, self.bayes_risk)
            outlooks[variant] = replace(outlook, is_withheld=variant in self.withheld)
        return outlooks

    @cached_property
    def bayes_risk(self) -> float:
        """0 unless the cells say how much of their risk is `excess_risk`."""
        risks = self.cells.reindex(columns=["risk", "excess_risk"]).astype(float)
        return round(float(np.nan_to_num((risks["risk"] - risks["excess_risk"]).mean())), 12)

    @property
    def has_origins(self) -> bool:
        return self.is_in_time and not self.test_fraction

    @cached_property
    def withheld(self) -> dict[str, str]:
        """The learners that get no forecast since their origins disagree, each with the way in which they do."""
        if not self.has_origins:
            return {}
        reasons = {variant: disagreement(curve, self.scale_of(variant)) for variant, curve in self.learners.items()}
        return {variant: reason for variant, reason in reasons.items() if reason}

    @staticmethod
    def with_risks(cells: pd.DataFrame) -> pd.DataFrame:
        cells = cells.assign(risk_limit=cells.get("risk_limit", np.nan))
        return cells.astype(dict.fromkeys(["risk", "risk_se", "risk_limit"], float))

    def labelled(self, table: pd.DataFrame) -> pd.DataFrame:
        """With the columns that say which curves these are, in front."""
        table = table.assign(problem=self.problem, **self.labels)
        front = ["problem", "variant", *self.labels]
        return table[[*front, *table.columns.drop(front)]]
