"""The part of a report that learning curves give."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from relurates.base.spreadsheets import as_written
from relurates.curves.measured import MeasuredCurves
from relurates.curves.status import incompleteness
from relurates.curves.wording import learner_name, with_interval
from relurates.report import outlook_words, sentences
from relurates.report.decision import decision
from relurates.report.methods import methods
from relurates.report.opening import data_tables, opening
from relurates.report.page import Section
from relurates.report.texts import QUESTION


def curves_section(panels: Sequence[MeasuredCurves]) -> Section:
    """The comparisons and forecasts, which every study of learning curves shows."""
    findings = [f"{curves.name}: {' '.join(own)}" for curves in panels if (own := sentences.findings(curves))]
    tables = {
        "At the largest n": stacked(panels, last_scores),
        "Each class's error at the largest n": stacked(panels, class_errors),
        "What to expect with more data [95%]": stacked(panels, outlook_words.expectations),
        "Samples needed": stacked(panels, outlook_words.targets),
    }
    return Section(
        name="curve",
        question=QUESTION,
        headline=[sentence for curves in panels for sentence in sentences.headline(curves)],
        opening=[sentence for own in dict.fromkeys(map(opening, panels)) for sentence in own],
        data_tables={title: table for curves in panels for title, table in data_tables(curves).items()},
        findings=findings,
        backtest=outlook_words.backtest_sentences(panels),
        tables={title: table for title, table in tables.items() if len(table)},
    )


def own_data_section(panels: Sequence[MeasuredCurves]) -> Section:
    """All that is reported of users' own data."""
    section = curves_section(panels)
    return replace(
        section,
        is_decision=True,
        headline=decision(panels[0]) if len(panels) == 1 else section.headline,
        findings=sentences.findings(panels[0]) if len(panels) == 1 else section.findings,
        methods=list(filter(None, map(methods, panels))),
        tables=section.tables | {"Slopes of the risk on log-log axes": stacked(panels, slopes)},
        troubles=stacked(panels, troubles),
        incomplete=incompleteness(pd.concat(curves.cells for curves in panels)),
    )


def stacked(panels: Sequence[MeasuredCurves], table_of: Callable[[MeasuredCurves], pd.DataFrame]) -> pd.DataFrame:
    """One table for all. It names the problems if there are several."""
    table = pd.concat({curves.name: table_of(curves) for curves in panels}, names=["problem"])
    return table.reset_index("problem", drop=len(panels) == 1)


def last_scores(curves: MeasuredCurves) -> pd.DataFrame:
    rows = [
        (learner_name(row.variant), row.n, row.measure, f"{row.score:.3g} [{row.score_low:.3g}, {row.score_high:.3g}]")
        for row in sentences.at_largest(curves).itertuples()
    ]
    return pd.DataFrame(rows, columns=["learner", "n", "measure", "value [95%]"])


def class_errors(curves: MeasuredCurves) -> pd.DataFrame:
    rows = []
    if curves.about:
        errors = curves.about["class_errors"]
        last = errors[errors["n"] == sentences.at_largest(curves)["n"].max()]
        for variant, own in last.groupby("variant", sort=False):
            pairs = own[["class", "error"]].to_numpy()
            by_class = ", ".join(f"{as_written(name)}: {error:.3g}" for name, error in pairs)
            rows.append((learner_name(variant), f"{own['error'].mean():.3g}", by_class))
    return pd.DataFrame(rows, columns=["learner", "balanced error", "by class"])


def slopes(curves: MeasuredCurves) -> pd.DataFrame:
    rates = curves.rates
    return pd.DataFrame({"learner": rates["variant"].map(learner_name), "slope [95%]": with_interval(rates, "slope")})


def troubles(curves: MeasuredCurves) -> pd.DataFrame:
    cells = curves.cells[curves.cells["risk"].isna()]
    return (
        cells[["variant", "n", "seed", "status", "reason"]]
        .assign(variant=cells["variant"].map(learner_name))
        .rename(columns={"variant": "learner"})
    )
