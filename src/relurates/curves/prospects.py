"""What more data would buy each learner, as the rows of forecasts.csv and sample_sizes.csv."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from relurates.curves.context import Context, MeanCurve
from relurates.curves.intervals import NORMAL_REACH
from relurates.curves.outlook import HORIZON, Outlook
from relurates.curves.quantile_network import MEDIAN
from relurates.curves.table_interval import reach_of_origins

MORE_DATA = {"2x": 2, "4x": 4, "10x": 10}
SPOTS = [*MORE_DATA, "budget"]
FORECAST_COLUMNS = ["variant", "n", "risk", "risk_low", "risk_high", "lower_quartile", "upper_quartile"]
SIZE_COLUMNS = [
    *["variant", "target_risk", "answer", "n", "n_low", "n_high", "extrapolated", "reason", "best", "clear_lead"],
    *[f"chance_{spot}" for spot in SPOTS],
    *["largest_n", "last_risk", "budget"],
    *[f"risk_{spot}{end}" for spot in SPOTS for end in ("", "_low", "_high")],
    *["floor_low", "floor_high"],
]
# The starts of the names of learners that are linear in their features.
LINEAR = ("linear", "logistic", "ridge", "lasso")


def context_of(variant: str, curve: pd.DataFrame, others: list[pd.DataFrame], constant: pd.DataFrame) -> Context:
    """From the cells of one learner, of each other learner, and of the `constant` baseline."""

    def mean_of(column: pd.Series) -> MeanCurve:
        return MeanCurve.of(curve["n"], column)

    known = curve.reindex(columns=["train_risk", "train_error", "test_errors", "test_size"]).astype(float)
    training = mean_of(known["train_risk"])
    is_inferred = not len(training.mean)
    if is_inferred:  # a classifier's error rates are stored whatever the measure
        test_error = known["test_errors"] / known["test_size"]
        training = mean_of(curve["risk"]).scaled_as(mean_of(known["train_error"]), mean_of(test_error))
    return Context(
        training=training,
        is_inferred=is_inferred,
        others=[MeanCurve.of(other["n"], other["risk"]) for other in others],
        constant=trivial_risk(constant, np.nan),
        is_linear=str(variant).lower().startswith(LINEAR),
    )


def outlook_of(
    curve: pd.DataFrame, context: Context, test_fraction: float, has_origins: bool, bayes_risk: float
) -> Outlook:
    """Seeds share a data set's own sampling error, which `curves.comparison` explains. It widens the forecast."""
    last = curve[curve["n"] == curve["n"].max()]
    test_variance = (last["risk_se"].astype(float).fillna(0) ** 2).mean()
    variance = test_fraction * test_variance
    if has_origins and len(last) > 1:
        variance = (reach_of_origins(last["risk"].var(), test_variance, len(last)) / NORMAL_REACH) ** 2
    relative_error = np.sqrt(variance) / (last["risk"].mean() or 1)
    return Outlook.of(
        curve["n"], curve["risk"], curve["seed"], curve["risk_limit"], relative_error, bayes_risk, context
    )


def trivial_risk(constant: pd.DataFrame, highest: float) -> float:
    """The risk that needs no learning: that of the `constant` yardstick at its largest size, if it was run."""
    return constant.groupby("n")["risk"].mean().iloc[-1] if len(constant) else highest


def sensible_targets(outlooks: list[Outlook], trivial: float) -> list[float]:
    """One a little above the best learner's last risk, and three below it. A steep curve's lie further down.

    All are below the `trivial` risk, since it says nothing that a learner reaches that.
    """
    best = min(outlooks, key=lambda outlook: outlook.limits[-1])
    least = best.bayes_risk
    last = best.limits[-1] - least
    if last <= 0:
        return []
    kept = (best.expected(10 * best.sizes[-1]).estimate - least) / last if best.has_forecast else 1
    above = min(1.2 * last, (last + trivial - least) / 2)
    below = [share * last for share in (min(0.9, kept**0.5), min(0.75, kept), min(0.5, kept**2))]
    targets = {float(f"{least + excess:.{4 if least else 2}g}") for excess in [above, *below]}
    return sorted((target for target in targets if least < target < trivial), reverse=True)


def quantiles_at(outlook: Outlook, sizes: np.ndarray, highest: float) -> np.ndarray:
    """Columns for the median, the 95% interval and the quartiles. They are NaN where nothing can be said."""
    expected = outlook.expected(sizes)
    quartiles = expected.quantiles[:, [MEDIAN - 1, MEDIAN + 1]]
    values = np.column_stack([expected.estimate, expected.low, expected.high, quartiles]).clip(max=highest)
    values[sizes > outlook.sizes[-1] * (HORIZON if outlook.has_forecast else 1)] = np.nan
    return values


def fan(outlook: Outlook, highest: float, budget: int | None) -> Iterator[dict[str, Any]]:
    if outlook.has_forecast:
        largest = outlook.sizes[-1]
        farthest = np.clip(budget or 0, 10 * largest, HORIZON * largest)
        sizes = np.unique(np.geomspace(largest, farthest, 11).round())
        for size, values in zip(sizes, quantiles_at(outlook, sizes, highest), strict=True):
            yield dict(zip(FORECAST_COLUMNS[1:], (int(size), *values), strict=True))


def target_rows(
    outlook: Outlook, highest: float, targets: Sequence[float], budget: int | None
) -> Iterator[dict[str, Any]]:
    largest = int(outlook.sizes[-1])
    spots = {name: multiple * largest for name, multiple in MORE_DATA.items()} | ({"budget": budget} if budget else {})
    sizes = np.array(list(spots.values()))
    shared: dict[str, Any] = {"largest_n": largest, "last_risk": outlook.means[-1], "budget": budget}
    for spot, (risk, low, high, *_) in zip(spots, quantiles_at(outlook, sizes, highest), strict=True):
        shared |= {f"risk_{spot}": risk, f"risk_{spot}_low": low, f"risk_{spot}_high": high}
    shared["floor_low"], shared["floor_high"] = np.minimum(outlook.floor(), highest)
    for target in sorted(targets, reverse=True):
        chances = {f"chance_{spot}": chance for spot, chance in zip(spots, outlook.chance(target, sizes), strict=True)}
        yield {"target_risk": target} | asdict(outlook.needed(target)) | chances | shared


def with_best(sizes: pd.DataFrame) -> pd.DataFrame:
    """A target's best learner reaches it first or, if none is expected to, has the lowest risk with more data."""
    ranked = sizes.assign(n=sizes["n"].astype(float).fillna(np.inf)).sort_values(["n", "risk_10x", "last_risk"])
    sizes = sizes.assign(best=~ranked.duplicated("target_risk"), clear_lead=False)
    for _, contest in sizes.groupby("target_risk"):
        [best] = contest.index[contest["best"]]
        sizes.loc[best, "clear_lead"] = is_clearly_ahead(contest.loc[best], contest.drop(best))
    return sizes


def is_clearly_ahead(leader: pd.Series, others: pd.DataFrame) -> bool:
    """Whether its 95% interval lies below every other's: that of the needed size, or of the risk with more data."""
    is_sooner = leader["n_high"] < others["n_low"]
    is_lower = leader["extrapolated"] & (leader["risk_10x_high"] < others["risk_10x_low"])
    return bool((is_sooner | is_lower).all())
