"""A curve that was measured elsewhere, from a frame of its sizes and scores. A column's name gives its direction."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from relurates.base.errors import InputError, Key
from relurates.curves.measured import CONSTANT
from relurates.curves.scale import Scale


def share(name: str) -> Scale:
    return Scale(name, best=1, worst=0)


# By a column's name, in lower case and with nothing but its letters and digits.
SCALES = {
    "error|err|errorrate": Scale("error", worst=1),
    "accuracy|acc|top1|top1acc|top1accuracy": share("accuracy"),
    "balancedaccuracy": share("balanced accuracy"),
    "auc|auroc|rocauc": share("AUC"),
    "averageprecision|ap|map|prauc|auprc": share("average precision"),
    "f1|f1score|f1macro|macrof1": share("F1"),
    "dice": share("Dice score"),
    "iou|miou": share("IoU"),
    "r2|r2score": Scale("R²", best=1, worst=-math.inf),
    "loss|risk": Scale("loss"),
    "logloss|crossentropy|nll": Scale("log loss"),
    "perplexity|ppl": Scale("perplexity", best=1),
    "wer": Scale("word error rate"),
    "brier|brierscore": Scale("Brier score", worst=2),
    "mse|meansquarederror": Scale("mean squared error"),
    "rmse|rootmeansquarederror": Scale("root mean squared error"),
    "mae|meanabsoluteerror": Scale("mean absolute error"),
}
LEARNER = "learner|model|method|variant|estimator"
SEED = "seed|fold|repeat|run|split"
TEST = "(?:test|val|valid|validation|eval|cv)?"
# Rows that differ in one of these are stages of one training, and no repeats.
PROGRESS = "epoch|step|iteration"
# Smaller than any risk that a score can show. It stands for the upper limit of a risk of 0, if that is unknown.
UNKNOWN_LIMIT = 1e-12
NO_SIZES = "no column is called `n`. Give that name to the one that holds the training sizes."


@dataclass(frozen=True)
class GivenCurve:
    cells: pd.DataFrame
    scale: Scale
    cautions: list[str]


def bare(name: object) -> str:
    return re.sub(r"[^a-z0-9]", "", str(name).lower().replace("²", "2"))


def column_called(frame: pd.DataFrame, pattern: str) -> str | None:
    names = [name for name in frame.columns if re.fullmatch(pattern, bare(name))]
    if len(names) > 1:
        raise InputError(f"the columns {', '.join(map(repr, names))} mean the same. Keep one of them.")
    return names[0] if names else None


def scale_called(name: object) -> tuple[str, Scale] | None:
    """The pattern of names that this one is among, and its scale. scikit-learn writes `neg_` before a loss."""
    found = (entry for entry in SCALES.items() if re.fullmatch(f"{TEST}(?:neg)?(?:{entry[0]})", bare(name)))
    return next(found, None)


def score_column(frame: pd.DataFrame, measure: str | None) -> tuple[str, str, Scale]:
    """Its name, the pattern of such names, and its scale. `measure` picks a column, or says what `score` is."""
    wanted = scale_called(measure) if measure else None
    known = ", ".join(pattern.partition("|")[0] for pattern in SCALES)
    if measure and not wanted:
        raise InputError(Key("measure"), f" should be one of {known}; got {measure!r}.")
    names = [name for name in frame.columns if (own := scale_called(name)) and own == (wanted or own)]
    if len(names) > 1:
        names = [name for name in names if bare(name) == bare(measure)] or names
    if len(names) > 1:
        raise InputError(
            f"there are several measures: {', '.join(map(repr, names))}. Choose with ", Key("measure"), "."
        )
    if names and (found := scale_called(names[0])):
        return names[0], *found
    if not (name := column_called(frame, f"{TEST}scores?")):
        raise InputError(f"no column is named for a measure. Call it one of {known}.")
    if not wanted:
        raise InputError(f"{name!r} does not say which way is better. Name its measure with ", Key("measure"), ".")
    return name, "scores?", wanted[1]


def numbers(column: pd.Series) -> pd.Series:
    values = pd.to_numeric(column, errors="coerce").astype(float)
    if len(wrong := column[(values.isna() & column.notna()) | np.isinf(values)]):
        raise InputError(
            f"column {column.name!r}, row {wrong.index[0]}: {str(wrong.iloc[0])[:40]!r} is not a finite number."
        )
    return values


def read_curve(frame: pd.DataFrame, measure: str | None, test_size: int | None) -> GivenCurve:
    """Rows without a score are left out."""
    frame = frame.dropna(how="all")
    if not (size := column_called(frame, "n")):
        raise InputError(NO_SIZES)
    name, pattern, scale = score_column(frame, measure)
    frame = frame[numbers(frame[name]).notna()]
    if frame.empty:
        raise InputError(f"column {name!r} holds no number.")
    scores = numbers(frame[name])
    is_negated = scale.best == 0 and (scores <= 0).all() and scores.any()  # as scikit-learn gives a loss
    is_percent = scale.worst == 0 and scores.max() > 1
    factor = -1 if is_negated else 0.01 if is_percent else 1
    if scale.name == "error" and scores.max() > 1:  # in some unit of its own
        scale = replace(scale, worst=math.inf)

    cells = points(frame, size).assign(risk=risks(factor * scores, scale), status="fitted", reason=None)
    if training := column_called(frame, f"train(?:ing)?(?:neg)?(?:{pattern})"):
        cells["train_risk"] = risks(factor * numbers(frame[training]), scale)
    if training := column_called(frame, "train(?:ing)?error"):
        cells["train_error"] = numbers(frame[training])
        if scale.name == "accuracy" and "train_risk" not in cells:
            cells["train_risk"] = factor * cells["train_error"]
    cautions = ["The scores are above 1, so they are taken for percentages, and shown as shares."] * int(is_percent)
    cautions += worsening(cells, scale, name)
    return GivenCurve(with_test_error(cells, scale, test_size).reset_index(drop=True), scale, cautions)


def points(frame: pd.DataFrame, size: str) -> pd.DataFrame:
    """Each row's `variant`, `n` and `seed`. Without seeds, the rows of one size are its repeats."""
    sizes = numbers(frame[size])
    if len(wrong := sizes[~(sizes >= 1) | (sizes % 1 > 0)]):
        raise InputError(f"column {size!r}, row {wrong.index[0]}: a size should count rows, and is {wrong.iloc[0]:g}.")
    learner = column_called(frame, LEARNER)
    names = frame[learner].astype("str").fillna("unnamed").str.strip() if learner else "the learner"
    cells = pd.DataFrame({"variant": names, "n": sizes.astype(int)})
    cells["variant"] = cells["variant"].mask(cells["variant"].str.lower() == CONSTANT, CONSTANT)
    seeds = [name for name in frame.columns if re.fullmatch(SEED, bare(name))]
    cells["seed"] = frame.groupby(seeds, dropna=False).ngroup() if seeds else 0
    if cells.duplicated().any():
        if seeds or any(re.fullmatch(PROGRESS, bare(name)) for name in frame.columns):
            row = cells.index[cells.duplicated()][0]
            raise InputError(f"row {row} repeats a learner, size and seed. Keep one row, the final one, for each fit.")
        cells["seed"] = cells.groupby(["variant", "n"]).cumcount()
    return cells.assign(yardstick=cells["variant"] == CONSTANT)


def risks(scores: pd.Series, scale: Scale) -> pd.Series:
    values = scale.risk(scores)
    if len(wrong := scores[(values < 0) | (values > scale.highest_risk)]):
        where = f"column {scores.name!r}, row {wrong.index[0]}"
        raise InputError(f"{where}: the {scale.name} should be {scale.allowed}, and is {wrong.iloc[0]:g}.")
    return values


def worsening(cells: pd.DataFrame, scale: Scale, name: str) -> list[str]:
    means = cells[~cells["yardstick"]].groupby(["variant", "n"])["risk"].mean().groupby("variant")
    if means.ngroups and (means.last() > means.first()).all():
        better = "higher" if scale.higher_is_better else "lower"
        return [f"Every curve gets worse with more data, if a {better} {name!r} is better. Check the column's name."]
    return []


def with_test_error(cells: pd.DataFrame, scale: Scale, test_size: int | None) -> pd.DataFrame:
    """A share varies as a count of errors does, and another loss as the square of a normal error."""
    if not test_size:
        return cells.assign(risk_se=0.0, risk_limit=np.where(cells["risk"] == 0, UNKNOWN_LIMIT, np.nan))
    risk = cells["risk"]
    variance = risk * (1 - risk) if scale.highest_risk == 1 else 2 * risk**2
    limit = np.where(risk == 0, 3 / test_size, np.nan)
    return cells.assign(risk_se=np.sqrt(variance / test_size), risk_limit=limit, test_size=test_size)
