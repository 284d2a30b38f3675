"""What the report says first of each user's table: its rows, its classes and its columns."""

from collections.abc import Iterator

import pandas as pd

from relurates.base.spreadsheets import as_written
from relurates.curves.measured import MeasuredCurves
from relurates.curves.wording import learner_name
from relurates.report.guesses import MAX_NAMED, first_named

FEATURE_ROLES = ["number", "category", "date", "season", "text", "image"]


def opening(curves: MeasuredCurves) -> tuple[str, ...]:
    if not curves.about:
        return ()
    rows, columns = curves.about["rows"], curves.about["columns"]
    return f"{curves.problem}: {size_and_task(rows, columns)}", *curves.about["notes"]["note"], *cautions(rows, columns)


def data_tables(curves: MeasuredCurves) -> dict[str, pd.DataFrame]:
    if not curves.about:
        return {}
    columns = curves.about["columns"]
    listed = columns[["column", "role", "remark"]].assign(column=columns["column"].map(as_written))
    learners = curves.about["learners"]
    learners = pd.DataFrame({"learner": learners["variant"].map(learner_name), "is": learners["learner"]})
    return {f"Columns of {curves.problem}": listed, f"Learners on {curves.problem}": learners}


def count(rows: pd.DataFrame, group: str) -> int:
    return int(rows.loc[rows["group"] == group, "rows"].sum())


def named(names: pd.Series) -> str:
    return first_named([as_written(name) for name in names])


def size_and_task(rows: pd.DataFrame, columns: pd.DataFrame) -> str:
    label = named(columns.loc[columns["role"] == "label", "column"])
    features = columns["role"].isin(FEATURE_ROLES).sum()
    left_out = f"{count(rows, 'left out'):,} left out" if count(rows, "left out") else "none left out"
    text = f"{count(rows, 'used'):,} rows used, {left_out}; {features:,} {'feature' if features == 1 else 'features'}. "
    classes = rows[rows["group"] == "class"]
    if classes.empty:
        return text + f"Regression on {label}."
    shares = [
        f"{as_written(name)[:60]} {size / count(rows, 'used'):.1%}"
        for name, size in classes[["name", "rows"]].to_numpy()
    ]
    more = ", …" if len(shares) > 2 * MAX_NAMED else ""
    return text + f"Classification of {label} into {len(classes)} classes: {', '.join(shares[: 2 * MAX_NAMED])}{more}."


def cautions(rows: pd.DataFrame, columns: pd.DataFrame) -> Iterator[str]:
    """All that was left out or looks wrong."""
    for reason, size in rows.loc[rows["group"] == "left out", ["name", "rows"]].to_numpy():
        yield f"Left out {size:,} {'row' if size == 1 else 'rows'} where {reason}."
    for remark, group in columns[columns["role"] == "left out"].groupby("remark", sort=False):
        yield f"Left out the {'column' if len(group) == 1 else 'columns'} {named(group['column'])} ({remark})."
    if copies := count(rows, "copies"):
        repeat = "row repeats" if copies == 1 else "rows repeat"
        yield f"{copies:,} {repeat} another beyond chance. Copies stay on one side of each split."
    if len(giveaways := columns.loc[columns["gives_label_away"], "column"]):
        advice = "List a column under `ignore` if it is not known beforehand."
        yield f"The label can be read from {named(giveaways)} alone. {advice}"
