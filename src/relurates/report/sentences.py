"""Learning curves in words: for the report, for a notebook, and for the last lines of a run."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import pandas as pd

from relurates.base.spreadsheets import as_written
from relurates.curves.measured import MeasuredCurves
from relurates.curves.wording import digits, joined, learner_name, span_of
from relurates.report.decision import decision
from relurates.report.opening import opening

# Classes count as unbalanced if the largest is this many times the smallest.
UNBALANCED = 2
WIDTH = 110
NOTABLE_ERROR = 0.01


def at_largest(curves: MeasuredCurves) -> pd.DataFrame:
    """The rows of `curves.table` at the largest size that has a result, the best first."""
    means = curves.table.dropna(subset="risk")
    return means[means["n"] == means["n"].max()].sort_values("risk", kind="stable")


def training_size(curves: MeasuredCurves) -> str:
    """The largest."""
    last = at_largest(curves).iloc[0]
    rows = "" if curves.unit == "rows" else f" (about {last['rows']:,} rows)"
    return f"{last['n']:,} training {curves.unit}{rows}"


def headline(curves: MeasuredCurves) -> list[str]:
    """For a user's data as it is: the decision, which starts with the problem's name."""
    paragraphs = decision(curves) if curves.about else []
    return [f"{curves.name}: {first}" for first in paragraphs[:1]] + paragraphs[1:]


def findings(curves: MeasuredCurves) -> list[str]:
    """Who wins, and what to be wary of."""
    if at_largest(curves).empty:
        return []
    cautions = [*curves.cautions, *one_class_fits(curves), *class_caveats(curves), *time_caveats(curves)]
    return list(filter(None, [winners(curves), *cautions]))


def answer(panels: Sequence[MeasuredCurves]) -> list[str]:
    """Plain lines on users' data: the decision, each learner's score, and then what to be wary of."""
    lines = []
    for first_lines, group in groupby(panels, opening):
        own = list(group)
        for curves in own:
            for paragraph in decision(curves) if len(panels) == 1 else headline(curves):
                lines += ["", textwrap.fill(paragraph, WIDTH, break_on_hyphens=False)]
            lines += [*last_scores(curves), *findings(curves), *without_result(curves)]
        lines += ["", *first_lines] if first_lines else []
    return lines


def last_scores(curves: MeasuredCurves) -> list[str]:
    last = at_largest(curves)
    if last.empty or (len(last) == 1 and curves.is_on_new_data):  # the decision has said it
        return [""]
    condition = f" {curves.condition}" if curves.condition else ""
    title = f"The {curves.scale.name} with {training_size(curves)}{condition}, and its 95% interval:"
    width = max(len(learner_name(variant)) for variant in last["variant"])
    rows = []
    for row in last.itertuples():
        interval = span_of(row.score_low, row.score_high) if row.score_low < row.score_high else ""
        rows.append(f"  {learner_name(row.variant):{width}}  {digits(row.score):8}  {interval}".rstrip())
    return ["", title, *rows, ""]


def winners(curves: MeasuredCurves) -> str:
    """A learner wins at some n if it clearly beats every other there."""
    means = curves.table.dropna(subset="risk")
    comparisons = curves.comparisons
    learners = list(means["variant"].unique())
    if len(learners) < 2 or means["seeds"].max() < 2:
        return ""
    standings = []
    for size, point in means.groupby("n"):
        leader = point.loc[point["risk"].idxmin(), "variant"]
        won = comparisons[(comparisons["n"] == size) & (comparisons["winner"] == leader)]
        beaten = {*won["variant"], *won["other"]} - {leader}
        standings.append((size, [name for name in point["variant"] if name not in beaten]))
    sentences = []
    for winner, run in groupby(standings, lambda standing: standing[1][0] if len(standing[1]) == 1 else None):
        first, *others = [size for size, _ in run]
        span = f"From n = {first:,} to {others[-1]:,}" if others else f"At n = {first:,}"
        sentences.append(f"{span}, {learner_name(winner)} wins." if winner else f"{span}, no learner clearly wins.")
    size, ahead = standings[-1]
    if 1 < len(ahead) < len(learners):
        behind = [learner_name(name) for name in learners if name not in ahead]
        sentences.append(f"At n = {size:,}, {joined(behind)} {'is' if len(behind) == 1 else 'are'} clearly behind.")
    return " ".join(sentences)


def one_class_fits(curves: MeasuredCurves) -> Iterator[str]:
    cells = curves.cells[~curves.cells["yardstick"]]
    if "one_class" in cells:
        for variant, own in cells[cells["one_class"].eq(True)].groupby("variant", sort=False):
            fits = (cells["variant"] == variant).sum()
            name = learner_name(variant)
            yield f"In {len(own)} of {fits} fits, up to n = {own['n'].max():,}, {name} predicts one class."


def without_result(curves: MeasuredCurves) -> Iterator[str]:
    for status, cells in curves.cells[curves.cells["risk"].isna()].groupby("status"):
        first = cells.iloc[0]
        count = "1 fit has" if len(cells) == 1 else f"{len(cells):,} fits have"
        yield (
            f"{count} no result ({status}). The first is {learner_name(first['variant'])} at n = {first['n']:,}: "
            f"{first['reason']}."
        )


def class_caveats(curves: MeasuredCurves) -> Iterator[str]:
    if not curves.about:
        return
    best = at_largest(curves).iloc[0]
    rows = curves.about["rows"]
    sizes = rows.loc[rows["group"] == "class", "rows"]
    errors = curves.about["class_errors"]
    errors = errors[(errors["variant"] == best["variant"]) & (errors["n"] == best["n"])].dropna(subset="error")
    if errors["error"].max() >= NOTABLE_ERROR and sizes.max() >= UNBALANCED * sizes.min():
        worst = errors.loc[errors["error"].idxmax()]
        advice = " The measure `balanced` weighs the classes alike, and `auc` shows how well the rows are ranked."
        advice = advice if curves.scale.name == "error" else ""
        yield (
            f"The classes are unbalanced: {learner_name(best['variant'])} misses {worst['error']:.0%} of class "
            f"“{as_written(worst['class'])[:60]}”, and its balanced error is {digits(errors['error'].mean())}.{advice}"
        )


def time_caveats(curves: MeasuredCurves) -> Iterator[str]:
    for variant, reason in curves.withheld.items():
        yield f"There is no forecast for {learner_name(variant)}, since {reason}."
    if curves.is_in_time and any(outlook.has_forecast for outlook in curves.outlooks.values()):
        yield "A forecast is for a longer history, and assumes that the process stays as it is."
