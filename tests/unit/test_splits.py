"""Which split a table gets, and what each split promises."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.model_selection import TimeSeriesSplit

from relurates.base.errors import InputError
from relurates.base.validation import validated
from relurates.data.splits.folds import fold
from relurates.problems.curve_table import CurveTable
from relurates.problems.kinds.table import Table
from relurates.problems.table_rows import TableRows
from relurates.report.choices import notes


def independent(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 4)), columns=list("abcd"))
    return frame.assign(y=frame["a"] + frame["b"] + rng.normal(size=rows) / 2)


def patients(count=40, visits=8):
    """A patient's rows are alike, and the label is the patient's own coin."""
    rng = np.random.default_rng(0)
    who = np.repeat(np.arange(count), visits)
    frame = pd.DataFrame(rng.normal(size=(count, 4))[who] + rng.normal(size=(len(who), 4)) / 5, columns=list("abcd"))
    return frame.assign(y=rng.permutation(np.arange(count) % 2)[who]), who


def days(count):
    return pd.date_range("2021-03-01", periods=count)


def series(rows=400):
    walks = np.random.default_rng(0).normal(size=(rows, 4)).cumsum(axis=0)
    return pd.DataFrame(walks, columns=list("abcy")).assign(when=days(rows))


def resolved(frame, test=None, kind=CurveTable, **keys):
    frames = {"path": frame} | ({} if test is None else {"test": test})
    problem = validated(kind, {"path": "frame", "label": "y", "test": None if test is None else "later"} | keys)
    table = problem.read_table(frames)
    facts = problem.inspect(table)
    problem = problem.with_facts(facts)
    assert problem.read_table(frames).digest == table.digest  # as a job reads it, with nothing left to choose
    return problem, table, facts


def population(problem, table, seed):
    return TableRows(problem, problem.draw_pool(table, seed), seed, lambda: table)


@settings(max_examples=50)
@given(units=st.integers(5, 200), classes=st.integers(1, 6), fraction=st.sampled_from([0.2, 0.25, 0.4, 0.7]))
def test_folds_take_the_units_in_turn_evenly_by_class_and_never_too_many(units, classes, fraction):
    strata = np.random.default_rng(units).integers(classes, size=units)
    room = int(round(fraction * units, 6))
    folds = np.array([fold(strata, np.ones(units, int), fraction, seed) for seed in range(units // room)])
    assert (folds.sum(axis=1) == room).all() and folds.sum(axis=0).max() == 1
    for held_out in folds:
        assert np.abs(np.bincount(strata, held_out) - np.bincount(strata) * room / units).max() < 2.5


@pytest.mark.parametrize(
    ("name", "write", "keys"),
    [
        ("patient_id", lambda who: who, {}),
        ("PatientID", lambda who: [f"P{own}" for own in who], {"ignore": "patientid"}),
        ("subject#", lambda who: who + 1, {}),
        ("eye_id", lambda who: who, {}),
        ("MouseID", lambda who: [f"{300 + own}_{row % 8}" for row, own in enumerate(who)], {}),
        ("name", lambda who: [f"phon_S{own:02}_{row % 8}" for row, own in enumerate(who)], {}),
        ("who", lambda who: who, {"group": "Who"}),
    ],
)
def test_no_subject_is_on_both_sides_and_sizes_count_them(name, write, keys):
    frame, who = patients()
    order = np.random.default_rng(1).permutation(len(who))
    problem, table, facts = resolved(frame.assign(**{name: write(who)}).iloc[order], **keys)
    assert (problem.split, problem.group, max(problem.sizes)) == ("group", name, 32) and name not in table.features
    who = who[order]
    tested = []
    for seed in range(5):
        rows = population(problem, table, seed)
        sample = rows.sample(10)
        assert len(set(who[sample.rows])) == 10 and len(sample.rows) == 80
        assert not set(who[rows.train_rows]) & set(who[rows.test_rows])
        assert rows.test.clusters.max() + 1 == 8
        tested += list(rows.test_rows)
    assert sorted(tested) == list(range(len(who)))
    if "group" not in keys:
        parted, whole = facts["structure"]["errors"]
        assert parted < 0.2 and whole > 0.3
        assert "--split random" in notes(facts, {"unit": "patients", "measure": "error"})[0]


@pytest.mark.parametrize("split", ["random", "stretches"])
def test_a_row_and_its_copies_stay_on_one_side(split):
    problem, table, _ = resolved(pd.concat([independent(100)] * 3), split=split)
    for seed in range(7):
        rows = population(problem, table, seed)
        assert len(rows.test_rows) == 60 and not set(rows.train_rows % 100) & set(rows.test_rows % 100)


def test_the_user_overrules_the_choice_and_margin_makes_the_same_one():
    frame, who = patients()
    frame = frame.assign(patient_id=who)
    assert resolved(frame, split="random")[0].split == "random"
    assert "patient_id" in resolved(frame, keep="patient_id")[1].features
    problem, table, _ = resolved(frame, kind=Table)
    pool = problem.draw_pool(table, 0)
    assert not set(who[pool.row[: pool.train]]) & set(who[pool.row[pool.train :]]) and max(problem.sizes) == 24 * 8
    in_time = resolved(series().assign(y=lambda own: own["y"] > own["y"].median()), kind=Table)[0]
    assert (in_time.split, max(in_time.sizes)) == ("time", 240)


def test_subjects_without_an_id_are_split_by_stretches_and_more_data_is_more_of_those():
    frame, who = patients()
    problem, table, _ = resolved(frame)
    rows = population(problem, table, 1)
    assert problem.split == "stretches" and len(set(who[rows.train_rows]) & set(who[rows.test_rows])) <= 4
    assert len(set(who[rows.sample(64).rows])) <= 16


RNG = np.random.default_rng(2)
INDEPENDENT = {
    "plain": lambda frame: frame,
    "sorted by the label": lambda frame: frame.sort_values("y"),
    "sorted by a feature": lambda frame: frame.sort_values("a"),
    "sorted by class": lambda frame: frame.assign(y=frame["y"] > 0).sort_values("y"),
    "a date of birth": lambda frame: frame.sort_values("a").assign(date_of_birth=days(400)),
    "a date that tells the age": lambda frame: frame.sort_values("a").assign(since=days(400)).sample(frac=1),
    "a date of no import": lambda frame: frame.assign(date=days(400)),
    "classes, and a date": lambda frame: independent(6000).assign(y=lambda own: own["y"] > 0, on=days(6000)),
    "a category": lambda frame: frame.assign(town=(8 * frame["y"]).round().map("town {}".format)).sort_values("town"),
    "a few stores": lambda frame: frame.assign(store_id=RNG.integers(12, size=400)),
    "school subjects": lambda frame: frame.assign(subject=RNG.choice(["art", "law", "maths", "music", "Latin"], 400)),
    "ids by the year": lambda frame: frame.assign(case_id=[f"{2000 + row % 9}-{row}" for row in range(400)]),
    "a patient's age": lambda frame: frame.assign(patient_age=RNG.integers(20, 80, 400)),
    "every row twice": lambda frame: pd.concat([frame, frame]).sort_index(),
}


@pytest.mark.parametrize("change", INDEPENDENT)
def test_independent_rows_keep_their_random_split(change):
    problem, _, facts = resolved(INDEPENDENT[change](independent()))
    assert problem.split == "random" and max(problem.sizes) >= 0.8 * facts["rows"]


@pytest.mark.parametrize("change", [lambda frame: frame, lambda frame: frame[::-1], lambda frame: frame.sample(frac=1)])
def test_a_series_is_split_as_scikit_learn_splits_it_in_any_order_of_the_file(change):
    problem, table, _ = resolved(change(series(450)))
    assert (problem.split, problem.time, problem.seeds, max(problem.sizes)) == ("time", "when", 5, 360)
    day = (table.features["when"] - days(1)[0]).dt.days.to_numpy()
    halves = []
    for seed, (past, future) in enumerate(TimeSeriesSplit(5, test_size=30).split(day)):
        rows = population(problem, table, seed)
        assert list(day[rows.sample(360).rows]) == list(past) and list(day[rows.test_rows]) == list(future)
        halves.append(day[rows.sample(180).rows])
        assert list(halves[-1]) == list(past[-len(halves[-1]) :])
    assert np.mean([len(half) for half in halves]) == pytest.approx(180, abs=1)


def test_under_a_split_by_time_a_date_gives_only_the_seasons_that_repeat():
    problem, table, _ = resolved(series().assign(a=1.0, b=1.0, c=1.0), time="when")
    x = problem.draw_pool(table, 0).x
    assert np.allclose(x[7:], x[:-7], atol=1e-5) and x[:7].std(axis=0).max() > 0.5


@settings(max_examples=20)
@given(counts=st.lists(st.integers(4, 60), min_size=6, max_size=15))
def test_no_origin_parts_the_rows_of_one_time(counts):
    year = np.repeat(np.arange(len(counts)), counts)
    problem, table, _ = resolved(independent(len(year)).assign(year=year), time="year")
    assert "year" not in table.features
    for seed in range(5):
        rows = population(problem, table, seed)
        assert year[rows.sample(max(problem.sizes)).rows].max() < year[rows.test_rows].min()


def test_a_given_test_set_is_read_like_the_table_and_tested_on_whole():
    frame = independent().assign(date=days(400), colour=["red", "Blue"] * 200)
    later = frame[300:].rename(columns=str.upper).assign(COLOUR=["RED", "blue"] * 50).iloc[:, ::-1]
    problem, table, facts = resolved(frame[:300], pd.concat([later, frame[:3].rename(columns=str.upper)]))
    assert max(problem.sizes) == 300 and table.features["colour"].nunique() == 2 and table.roles["date"] == "season"
    assert list(population(problem, table, 7).test_rows) == list(range(300, 403))
    assert "3 repeat a training row" in notes(facts, {"unit": "rows", "measure": "mse"})[0]


def test_a_given_test_set_with_known_subjects_is_named_and_under_group_refused():
    frame, who = patients()
    frame = frame.assign(patient_id=who)
    facts = resolved(frame[:244], frame[244:])[2]
    assert "4 belong to patients that have training rows" in notes(facts, {"unit": "patients", "measure": "error"})[1]
    assert max(resolved(frame[:240], frame[240:], group="patient_id")[0].sizes) == 30
    with pytest.raises(InputError, match="4 of its rows belong to subjects"):
        resolved(frame[:244], frame[244:], group="patient_id")


def test_a_code_far_below_a_columns_values_is_missing_and_a_real_minimum_is_not():
    frame = independent()
    balance = np.maximum(-200, 200 * frame["b"]).round()
    frame = frame.assign(
        a=frame["a"].mask(frame.index < 9, -999), b=balance, y=frame["y"].mask(frame.index > 389, -200)
    )
    _, table, _ = resolved(frame)
    assert len(table.labels) == 390 and list(table.features.isna().sum()) == [9, 0, 0, 0]
    assert resolved(frame, keep="a")[1].features["a"].min() == -999


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"group": "nobody"}, "`group` names no column: 'nobody'"),
        ({"group": "y"}, "another column than the label"),
        ({"group": "ward"}, "holds out none of the 4 subjects"),
        ({"group": "a", "time": "b"}, "choose `group` for"),
        ({"group": "ward", "split": "random"}, "`group` has no effect"),
        ({"time": "ward"}, "has 4 different times"),
        ({"time": "word"}, "should hold dates or numbers"),
        ({"split": "group"}, "no id repeats"),
        ({"split": "time"}, "name the column of each row's time"),
        ({"group": "word", "sizes": [100, 200]}, "these count the subjects of 'word'"),
        ({"test": independent()}, "should have one column each called 'ward', 'word'"),
        (
            {"test": independent().assign(ward=list("ABCD") * 100, word="a")},
            "'ward': it holds numbers or dates, but not",
        ),
        ({"measure": "auc"}, "`auc` is for classification"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(keys, message):
    frame = independent().assign(ward=np.arange(400) % 4, word=list("abcdefghij") * 40)
    with pytest.raises(InputError, match=message):
        resolved(frame, **keys)
