"""A paragraph of methods that can be pasted into a paper or a grant application."""

from collections.abc import Iterator

import pandas as pd

from relurates import __version__
from relurates.curves.measured import MeasuredCurves
from relurates.curves.wording import joined, learner_name
from relurates.report.opening import FEATURE_ROLES, count, named

CITATION = (
    "The relurates developers, “relurates: measure how fast a learner's error falls, and hold that against theory”"
)


def methods(curves: MeasuredCurves) -> str:
    sizes = sorted(set(curves.table.dropna(subset="risk")["n"]))
    if not sizes:
        return ""
    seeds = curves.cells["seed"].nunique()
    repeats = "once" if seeds == 1 else f"{seeds} times"
    grid = f"at {len(sizes)} training sizes from {sizes[0]:,} to {sizes[-1]:,} {curves.unit}, {repeats} each"
    names = joined(map(learner_name, curves.cells["variant"].unique()))
    design = [f"The {curves.scale.name} of {names} was measured {grid}."]
    if curves.about:
        design = [data(curves), *design, split(curves), *learners(curves)]
    software = f"The analysis used relurates {__version__} ({CITATION})."
    return " ".join([*design, intervals(curves), *forecasts(curves), software])


def data(curves: MeasuredCurves) -> str:
    rows, columns = curves.about["rows"], curves.about["columns"]
    subjects = "".join(
        f" of {size:,} {name}" for name, size in rows[rows["group"] == "subjects"][["name", "rows"]].values
    )
    features = columns["role"].isin(FEATURE_ROLES).sum()
    classes = (rows["group"] == "class").sum()
    task = f"has {classes} classes" if classes else "is a number"
    label = named(columns.loc[columns["role"] == "label", "column"])
    size = f"{count(rows, 'used'):,} rows{subjects}, with {features:,} {'feature' if features == 1 else 'features'}"
    return f"The data were {size}. The label {label} {task}."


def split(curves: MeasuredCurves) -> str:
    held_out = f"Each repeat held out {curves.test_fraction:.0%}"
    if curves.test_fraction == 1:
        test = "Every fit was tested on a separate test set"
    elif curves.is_in_time:
        test = "Each repeat trained on the rows before a point in time, and was tested on those that followed"
    else:
        test = {
            "group": f"{held_out} of the subjects for testing, so that none was on both sides",
            "stretches": f"{held_out} of the rows for testing, in contiguous stretches",
        }.get(curves.cells["split"].iloc[0], f"{held_out} of the rows for testing, at random")
    return f"{test}. All learners had the same samples, and encodings were fitted on training rows only."


def learners(curves: MeasuredCurves) -> Iterator[str]:
    described: pd.DataFrame = curves.about["learners"]
    for variant, description in described[["variant", "learner"]].to_numpy():
        name = "The network" if variant == "default" else f"The learner “{variant}”"
        yield f"{name} is {description[:1].lower()}{description[1:].rstrip('.')}."


def intervals(curves: MeasuredCurves) -> str:
    if curves.about or curves.test_fraction:
        return "Intervals are at 95%, and allow for the choice of both the training sample and the test rows."
    return "Intervals are at 95% over the repeats. They leave out the sampling error of a shared test set."


def forecasts(curves: MeasuredCurves) -> Iterator[str]:
    if any(outlook.has_forecast for outlook in curves.outlooks.values()):
        yield (
            "Values at larger sizes are forecasts by quantile regression, fitted to real learning curves from the "
            "Learning Curve Database (Mohr, Viering, Loog and van Rijn, 2022). "
            "They assume that new data is like the old."
        )
