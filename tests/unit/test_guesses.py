"""What a column's values are taken for, what the report says of that, and the keys that overrule it."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relurates import InputError
from relurates.data.tabular.facts import describe
from relurates.data.tabular.keys import TableKeys
from relurates.data.tabular.loading import load
from relurates.data.tabular.roles import giveaways
from relurates.data.tabular.times import as_dates
from relurates.report.guesses import guess_notes
from relurates.studies.learning.tables import columns_table

ROWS = 60
X = np.random.default_rng(0).uniform(1, 9, ROWS).round(3)


def table_with(folder, values, name="v", ending="csv", **keys):
    """The values repeat down the column. If it is named y, it is the label."""
    frame = pd.DataFrame({"x": X, "y": ["p", "q"] * (ROWS // 2)})
    frame[name] = pd.Series(values).take(np.arange(ROWS) % len(values)).reset_index(drop=True)
    getattr(frame, f"to_{ending}")(folder / f"a.{ending}", index=False)
    return load(TableKeys(path=folder / f"a.{ending}", label="y", split="random", **keys), None)


def first(table, count, name="v"):
    return table.features[name].tolist()[:count]


@pytest.mark.parametrize(
    "values",
    [
        ["10115", "01067", "1067"],
        ["12345678901234567890", "12345678901234567891"],
        ["1234567890123456789", "1234567890123456788"],
        ["2", "1,4", "3", "2,3"],
        ["1", "3,1", "1,2,4"],
        ["2.3.11", "1.4.10"],
    ],
)
def test_codes_stay_as_written_and_leave_other_columns_alone(tmp_path, values):
    table = table_with(tmp_path, values)
    assert first(table, len(values)) == values and first(table, ROWS, "x") == X.tolist()
    assert [(guess.key, guess.column) for guess in table.guesses] == [("keep", "v")]
    assert sorted(table_with(tmp_path, values, "y").labels.cat.categories) == sorted(values)


def test_keep_makes_padded_numbers_amounts(tmp_path):
    assert first(table_with(tmp_path, ["007", "120"], keep="v"), 2) == [7, 120]


def test_a_code_is_the_same_in_a_test_set_that_has_no_leading_zero(tmp_path):
    (tmp_path / "test.csv").write_text("x,y,v\n1.5,p,80331\n2.5,q,\n")
    table = table_with(tmp_path, ["01067", "80331"], test=tmp_path / "test.csv")
    assert set(table.features["v"].dropna()) == {"01067", "80331"}


@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["1", "1.0", "1.10", "1.1", "01", "None", "-", "NA", "a", "A", "True"]), min_size=1))
def test_what_is_listed_under_categories_is_read_as_written(tmp_path_factory, values):
    assert first(table_with(tmp_path_factory.getbasetemp(), values, categories="v"), len(values)) == values[:ROWS]


def test_types_of_parquet_are_used_as_what_they_are(tmp_path):
    cases = [
        (pd.Categorical([3, 1]), ["3", "1"]),
        ([2**60, 2**60 + 1], [str(2**60), str(2**60 + 1)]),
        (pd.to_timedelta([6, 36], unit="h"), [0.25, 1.5]),
        ([datetime.time(6, 30), datetime.time(18)], [6.5, 18]),
    ]
    for values, expected in cases:
        assert first(table_with(tmp_path, values, ending="parquet"), 2) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([20231130, 20240229], [pd.Timestamp(2023, 11, 30), pd.Timestamp(2024, 2, 29)]),
        ([20231130, 20240230], [20231130, 20240230]),
        (["2023-11", "2024-02"], [pd.Timestamp(2023, 11, 1), pd.Timestamp(2024, 2, 1)]),
        (["2023Q4", "2024Q1"], [pd.Timestamp(2023, 10, 1), pd.Timestamp(2024, 1, 1)]),
        (["2011-12", "2012-13"], ["2011-12", "2012-13"]),
        (["12:15 AM", "1:45 pm"], [0.25, 13.75]),
        (["<2", ">90", *range(10, 30)], [2, 90]),
    ],
)
def test_dates_times_and_bounds(tmp_path, values, expected):
    assert first(table_with(tmp_path, values), 2) == expected


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.dates(datetime.date(1931, 1, 1), datetime.date(2030, 12, 31)), min_size=1, max_size=5))
def test_two_digit_years_fall_in_the_century_that_ends_with_the_last_year(days):
    for form in ("%d/%m/%y", "%d-%b-%y"):
        dates, _ = as_dates(pd.Series([day.strftime(form) for day in days]), day_first=True, last_year=2030)
        assert dates.dt.date.tolist() == days


def test_no_birth_is_in_the_future(tmp_path):
    year = datetime.date.today().year + 5
    for name, expected in (("born", year - 100), ("due", year)):
        assert first(table_with(tmp_path, [f"03/25/{year % 100}"], name), 1, name)[0].year == expected


def test_a_year_is_no_counter_and_an_id_may_have_letters(tmp_path):
    assert table_with(tmp_path, range(1950, 2010), "year").roles["year"] == "number"
    assert table_with(tmp_path, [*range(100, 159), "1b9"], "probe_id").roles["probe_id"] == "left out"


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("v", ["refused", *range(30, 45)], "row 2: 'refused' is not a number"),
        ("v", [1, 2, 3, 4, 99], "row 6: 99 lies far from all other values, in 12 of 60 rows"),
        ("v", [-999, *range(59)], "row 2: -999 lies far"),
        ("y", [0, 1, -99], "row 4: -99 lies far"),
        ("y", [f"gene{row}" for row in range(ROWS)], "transpose the table"),
    ],
)
def test_what_is_ambiguous_is_asked(tmp_path, name, values, message):
    with pytest.raises(InputError, match=message):
        table_with(tmp_path, values, name)


def test_both_answers_to_a_question_about_a_code(tmp_path):
    assert first(table_with(tmp_path, [99, 1, 2], keep="v"), 3) == [99, 1, 2]
    assert np.isnan(first(table_with(tmp_path, [99, 1, 2], missing_codes="v"), 3)).tolist() == [True, False, False]


def test_numbered_classes_are_asked_about_and_counts_are_not():
    def labels(values, **keys):
        frame = pd.DataFrame({"x": np.sin(np.arange(len(values))), "y": values})
        return load(TableKeys(path="frame", label="y", split="random", **keys), None, {"path": frame}).labels

    species = np.arange(250) % 25 + 1
    with pytest.raises(InputError, match="25 whole numbers are all about equally common"):
        labels(species)
    assert len(labels(species, categories="y").cat.categories) == 25
    assert labels(species, keep="y").dtype == labels(np.random.default_rng(0).geometric(0.12, 400)).dtype == float


def test_the_report_has_each_guess_and_notes_those_that_matter():
    frame = pd.DataFrame({"a": X, "b": [1, 2, 3] * 20, "day": "31/01/2024", "y": ["p", "q"] * 30})
    frame.loc[:2, ["a", "b"]] = -999
    facts = describe(load(TableKeys(path="frame", label="y", split="random"), None, {"path": frame}))
    assert list(guess_notes(facts)) == [
        "In “a”, “b”, the code -999 is taken for a missing value. To overrule this, list the column under `keep`."
    ]
    assert "dates are read with the day first" in columns_table("data", facts)["remark"][2]


def test_a_category_of_many_values_that_holds_the_label_is_a_leak():
    rng = np.random.default_rng(0)
    labels = pd.Series(rng.choice(["lost", "won"], 400))
    years = pd.Series(rng.integers(1950, 2020, 400)).astype("str")
    assert giveaways(pd.DataFrame({"year": years, "code": years + labels}), labels.astype("category")) == ["code"]
