"""The tables that the studies of learning curves make from their gathered cells."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from relurates.base.spreadsheets import as_plain_text

Named = Iterator[tuple[str, pd.DataFrame]]

POINT = ["problem", "variant", "gamma", "n"]
ROW_COLUMNS = ["problem", "group", "name", "rows"]


def split_cells(cells: pd.DataFrame, description: Mapping[str, Any]) -> Named:
    """cells.csv and yardsticks.csv, and the description of each user's table."""
    is_yardstick = cells["variant"].isin(description["yardsticks"])
    plain = cells.drop(columns="class_errors", errors="ignore")
    yield "cells.csv", plain[~is_yardstick]
    yield "yardsticks.csv", plain[is_yardstick]
    if facts := description["facts"]:
        yield "rows.csv", pd.concat(rows_table(own).assign(problem=name) for name, own in facts.items())[ROW_COLUMNS]
        yield "columns.csv", pd.concat(columns_table(name, own) for name, own in facts.items())
        notes = [(problem, note) for problem, own in description["notes"].items() for note in own]
        yield "notes.csv", pd.DataFrame(notes, columns=["problem", "note"])
        yield "learners.csv", pd.DataFrame(description["learners"], columns=["problem", "variant", "learner"])
        yield "class_errors.csv", class_errors_table(cells, facts)


def rows_table(facts: Mapping[str, Any]) -> pd.DataFrame:
    rows = [("used", "", facts["rows"]), ("training", "", facts["training_rows"]), ("copies", "", facts["copies"])]
    rows += [("subjects", facts["subject_word"], facts["subjects"])] if facts["subjects"] else []
    rows += [("class", as_plain_text(name), count) for name, count in facts["classes"].items()]
    rows += [("left out", reason, count) for reason, count in facts["rows_left_out"].items()]
    return pd.DataFrame(rows, columns=ROW_COLUMNS[1:])


def columns_table(problem: str, facts: Mapping[str, Any]) -> pd.DataFrame:
    columns = pd.DataFrame(facts["columns"])
    columns["gives_label_away"] = columns["column"].isin(facts["giveaways"])
    findings = defaultdict(list)
    for guess in facts["guesses"]:
        findings[guess["column"]].append(guess["finding"])
    remarks = columns[["column", "remark"]].to_numpy()
    columns["remark"] = [", ".join(filter(None, [remark, *findings[name]])) for name, remark in remarks]
    columns["column"] = columns["column"].map(as_plain_text)
    columns["remark"] = columns["remark"].mask(columns["remark"] == "")
    columns.insert(0, "problem", problem)
    return columns


def class_errors_table(cells: pd.DataFrame, facts: Mapping[str, Any]) -> pd.DataFrame:
    """Each class's error, as the mean over seeds."""
    rows = []
    measured = cells.assign(class_errors=cells.get("class_errors")).dropna(subset="class_errors")
    for point, group in measured.groupby(POINT, sort=False):
        errors = pd.DataFrame(list(group["class_errors"]), dtype=float).mean()
        names = [as_plain_text(name) for name in facts[point[0]]["classes"]]
        errors = errors.reindex(range(len(names)))  # the last classes may come only after an origin's test rows
        rows += [(*point, name, error) for name, error in zip(names, errors, strict=True)]
    return pd.DataFrame(rows, columns=[*POINT, "class", "error"])
