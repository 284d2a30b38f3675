"""Learning curves in words: for the report, and for the last lines of a run."""

from collections.abc import Iterator
from itertools import groupby

import pandas as pd

from relurates.curves.wording import curve_name, digits, joined, learner_name, span_of
from relurates.problems.classification import gamma_label
from relurates.studies.learning import outlook_words
from relurates.studies.learning.opening import cautions, size_and_task
from relurates.studies.learning.tables import as_written, of_curve, of_problem
from relurates.studies.study import Tables

# Classes count as unbalanced if the largest is this many times the smallest.
UNBALANCED = 2


def measured_curves(tables: Tables) -> Iterator[tuple[str, float, pd.DataFrame]]:
    for (problem, gamma), curves in tables["curves"].dropna(subset="risk").groupby(["problem", "gamma"], sort=False):
        yield problem, gamma, curves


def findings(tables: Tables) -> list[str]:
    sentences = []
    for problem, gamma, curves in measured_curves(tables):
        parts = [
            winners(curves, of_curve(tables["comparisons"], problem, gamma)),
            *caveats(tables, problem, gamma, curves),
        ]
        if any(parts):
            sentences.append(f"{curve_name(problem, gamma)}: {' '.join(filter(None, parts))}")
    return sentences + outlook_words.backtest_sentences(tables["backtest"])


def own_tables(tables: Tables) -> list[str]:
    """The problems that are users' tables."""
    return list(tables["rows"]["problem"].unique()) if "rows" in tables else []


def table_headlines(tables: Tables) -> list[str]:
    """For each user's table without a filter: the lowest error now, and with ten times the data."""
    sentences = []
    for problem, gamma, curves in measured_curves(tables):
        if problem in own_tables(tables) and not gamma:
            best = at_largest(curves).iloc[0]
            sentence = (
                f"{problem}: with {best['n']:,} training rows the lowest {best['measure']} is {digits(best['risk'])} "
                f"({span_of(best['risk_low'], best['risk_high'])}), by {learner_name(best['variant'])}."
            )
            sentences.append(
                sentence + outlook_words.tenfold(of_curve(tables["sample_sizes"], problem, gamma), best["variant"])
            )
    return sentences


def answer(tables: Tables, is_asked: bool) -> list[str]:
    """A few plain lines for each user's table, and for other problems if a target or budget `is_asked`."""
    lines = []
    for problem in own_tables(tables):
        rows, columns = (of_problem(tables[name], problem) for name in ("rows", "columns"))
        lines += ["", f"{problem}: {size_and_task(rows, columns)}", *cautions(rows, columns)]
        for own_problem, gamma, curves in measured_curves(tables):
            if own_problem == problem:
                lines += ["", *last_errors(curves, gamma), ""]
                if verdict := winners(curves, of_curve(tables["comparisons"], problem, gamma)):
                    lines.append(verdict)
                lines += caveats(tables, problem, gamma, curves)
                lines += outlook_words.lines(of_curve(tables["sample_sizes"], problem, gamma))

    others = tables["sample_sizes"][~tables["sample_sizes"]["problem"].isin(own_tables(tables))]
    if not is_asked:
        return lines
    for (problem, gamma), sizes in others.groupby(["problem", "gamma"], sort=False):
        lines += ["", f"{curve_name(problem, gamma)}:", *outlook_words.lines(sizes)]
    return lines


def at_largest(curves: pd.DataFrame) -> pd.DataFrame:
    return curves[curves["n"] == curves["n"].max()].sort_values("risk", kind="stable")


def last_errors(curves: pd.DataFrame, gamma: float) -> Iterator[str]:
    last = at_largest(curves)
    where = f", after the filter at γ = {gamma:g}" if gamma else ""
    yield f"The {last['measure'].iloc[0]} with {last['n'].iloc[0]:,} training rows{where}, and its 95% interval:"
    width = max(len(learner_name(variant)) for variant in last["variant"])
    for row in last.itertuples():
        yield f"  {learner_name(row.variant):{width}}  {digits(row.risk):8}  {span_of(row.risk_low, row.risk_high)}"


def winners(curves: pd.DataFrame, comparisons: pd.DataFrame) -> str:
    """A learner wins at some n if it clearly beats every other there."""
    learners = list(curves["variant"].unique())
    if len(learners) < 2:
        return ""
    standings = []
    for size, point in curves.groupby("n"):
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


def caveats(tables: Tables, problem: str, gamma: float, curves: pd.DataFrame) -> Iterator[str]:
    best = at_largest(curves).iloc[0]
    if gamma and pd.notna(best.get("proxy_error")):
        yield (
            "These risks leave out the points that Φ0 gets wrong, so they are not the error on new data. "
            f"Φ0's own held-out error is {best['proxy_error']:.1%}."
        )
    cells = of_curve(tables["cells"].assign(gamma=tables["cells"].get("gamma", 0)), problem, gamma)
    if "one_class" in cells:
        for variant, own in cells[cells["one_class"].eq(True)].groupby("variant", sort=False):
            fits = (cells["variant"] == variant).sum()
            name = learner_name(variant)
            yield f"In {len(own)} of {fits} fits, up to n = {own['n'].max():,}, {name} predicts one class."
    if "class_errors" in tables:
        yield from class_caveats(tables, problem, gamma, best)


def class_caveats(tables: Tables, problem: str, gamma: float, best: pd.Series) -> Iterator[str]:
    rows = tables["rows"]
    sizes = rows.loc[(rows["problem"] == problem) & (rows["group"] == "class"), "rows"]
    errors = of_curve(tables["class_errors"], problem, gamma)
    errors = errors[(errors["variant"] == best["variant"]) & (errors["n"] == best["n"])].dropna(subset="error")
    if len(errors) and sizes.max() >= UNBALANCED * sizes.min():
        worst = errors.loc[errors["error"].idxmax()]
        advice = " The `balanced` measure weighs the classes alike." if best["measure"] == "error" else ""
        yield (
            f"The classes are unbalanced: {learner_name(best['variant'])} misses {worst['error']:.0%} of class "
            f"“{as_written(worst['class'])[:60]}”, and its balanced error is {digits(errors['error'].mean())}.{advice}"
        )


def report_tables(tables: Tables) -> Tables:
    shown = {}
    largest = [at_largest(curves) for _, _, curves in measured_curves(tables)]
    if largest:
        last = pd.concat(largest)
        table = last[["problem", "variant", "n"]].assign(gamma=last["gamma"].map(gamma_label))
        table["risk [95%]"] = [f"{row.risk:.3g} [{row.risk_low:.3g}, {row.risk_high:.3g}]" for row in last.itertuples()]
        shown["Risk at the largest n"] = table[["problem", "gamma", "n", "variant", "risk [95%]"]]
        if len(errors := tables.get("class_errors", pd.DataFrame())):
            shown["Each class's error at the largest n"] = class_table(
                errors.merge(last[["problem", "variant", "gamma", "n"]])
            )
    return {**shown, **outlook_words.report_tables(tables["sample_sizes"])}


def class_table(errors: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for (problem, gamma, variant), own in errors.groupby(["problem", "gamma", "variant"], sort=False):
        by_class = ", ".join(f"{as_written(name)}: {error:.3g}" for name, error in own[["class", "error"]].to_numpy())
        rows.append((curve_name(problem, gamma), variant, f"{own['error'].mean():.3g}", by_class))
    return pd.DataFrame(rows, columns=["problem", "variant", "balanced error", "by class"])
