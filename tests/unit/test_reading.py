"""Tables as people save them."""

import gzip
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relurates import InputError, load_table

CLEAN = "size,weight,Out come\n1.5,20,yes\n-0.25,1300,no\n3e2,7,no\n"
X = [[1.5, 20], [-0.25, 1300], [300, 7]]
IS_FIRST = [True, False, False]


def load(folder, content, name="data.csv", label="outcome", **keys):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with warnings.catch_warnings(action="ignore"):
        return load_table(folder / name, label, **keys)


def read(folder, content, name="data.csv", **keys):
    features, labels = load(folder, content, name, **keys)
    return [features.to_numpy().tolist(), (labels == labels[0]).tolist()]


def with_first_column(name, values):
    return "".join(f"{value},{line}\n" for value, line in zip([name, *values], CLEAN.splitlines(), strict=True))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1300", "1.300"),
        CLEAN.replace(",", "\t").replace(".", ",").replace("1300", "1.300"),
        CLEAN.replace(",", "\t"),
        'size,weight,outcome\n"1,5",20,yes\n"-0,25",1.300,no\n3e2,7,no\n',
        CLEAN.replace(",", " , "),
        CLEAN.replace("Out come", "outcome").replace(",", "   "),
        CLEAN.replace(",", ", ").replace("20", '"20"'),
        CLEAN.replace("1300", '"1,300"').replace("-", "−"),
        CLEAN.replace("-0.25", "(0.25)"),
        CLEAN.replace("-0.25", "0.25-"),
        CLEAN.replace(",yes", " kg,yes").replace(",no", "kg,no"),
        CLEAN.replace(",yes", " day,yes").replace(",no", " days,no"),
        "size;weight;outcome\n1,5 °C;20 m²;yes\n-0,25 °C;1.300 m²;no\n3e2 °C;7 m²;no\n",
        CLEAN.replace("20", "$20").replace("1300", '"$1,300"').replace(",7", ",$7"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("come\n", "come,\n"),
        CLEAN.replace("yes\n", "yes,\n").replace("no\n", "no,\n"),
        "Outcome\nOutcome by month\nMeasured in May, by machine\n\n" + CLEAN,
        CLEAN.replace("yes", "ÿ").replace("1300,no", "1300,ño").replace("7,no", "7,n\u0303o"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("Out come", '" OUT_COME "').replace("7,no", "7, No"),
        *(with_first_column(name, [1, 2, 3]) for name in ("", "rownames", "ID", "Unnamed: 0.1", "patient_id")),
        with_first_column("", ['"1"', '"2"', '"3"']).removeprefix(","),  # R's short header
    ],
)
def test_a_file_as_saved_reads_as_the_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [X, IS_FIRST]


def test_other_formats_and_encodings(tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b"], index=[7, 3, 9]).assign(outcome=pd.Categorical(["m", "b", "b"]))
    np.savez(tmp_path / "arrays.npz", x=X, outcome=IS_FIRST)
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"notes": ["see the next sheet"]}).to_excel(book, sheet_name="About")
        frame.to_excel(book, sheet_name="Data", startrow=2)
    body = CLEAN.partition("\n")[2]
    arff = "% a\n@relation r\n@attribute a real\n@attribute b numeric\n@attribute outcome {yes,no}\n@data\n" + body
    files = {
        "data.parquet": frame.to_parquet(),
        "named.parquet": frame.rename_axis("sample").to_parquet(),
        "DATA.NPZ": (tmp_path / "arrays.npz").read_bytes(),
        "data.xlsx": (tmp_path / "book.xlsx").read_bytes(),
        "data.csv.gz": gzip.compress(CLEAN.encode()),
        "data.arff": arff,
        "sparse": "+1 1:1.5 2:20\n-1 1:-0.25 2:1300\n-1 1:3e2 2:7\n",
    }
    for name, content in files.items():
        assert read(tmp_path, content, name) == [X, IS_FIRST], name
    assert read(tmp_path, CLEAN.replace("size", "größe").encode("utf-16"), encoding="utf-16") == [X, IS_FIRST]
    for text in (body, body.replace(",", " "), "A title\n" + body.replace("\n", ",\n")):
        assert read(tmp_path, text, "bare.data", label=3, header=False) == [X, IS_FIRST]


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=9),
    st.sampled_from([",.", ";,", ";."]),
)
def test_numbers_come_back_exactly(tmp_path_factory, values, marks):
    frame = pd.DataFrame({"a": [*values, 0.5], "outcome": np.arange(len(values) + 1) % 2})
    text = frame.to_csv(sep=marks[0], decimal=marks[1], index=False)
    assert read(tmp_path_factory.getbasetemp(), text)[0] == frame[["a"]].to_numpy().tolist()


def test_categories_booleans_dates_and_gaps(tmp_path):
    text = """n,colour,flag,iso,day,zip,outcome
1.5,Red,True,2024-03-01,13/01/2024,10,p
?,red ,no,2024-03-02 12:00,02/01/2024,20,q
-9999,Red,yes,,,10,p
NA,,False,2024-03-04T00:00:00+01:00,03/01/2024,30,q
"""
    features, _ = load(tmp_path, text, missing=-9999, categories="zip")
    assert features["n"].isna().tolist() == [False, True, True, True]
    assert features["colour"].fillna("").tolist() == ["Red", "Red", "Red", ""]
    assert pd.factorize(features["flag"])[0].tolist() == [0, 1, 0, 1]
    assert features["iso"].dropna().astype(str).tolist() == [
        "2024-03-01 00:00:00",
        "2024-03-02 12:00:00",
        "2024-03-03 23:00:00",
    ]
    assert features["day"].dropna().dt.day.tolist() == [13, 2, 3]
    assert features["zip"].tolist() == ["10", "20", "10", "30"]


def test_rows_that_are_left_out_are_counted_and_near_twins_named(tmp_path):
    (tmp_path / "a.csv").write_text("a,y\n.1,lo\n.2,hi\n.3,lo.\n.4,hi.\n.5,NA\n")
    with pytest.warns(UserWarning, match=r"1 row is .* missing\. 2 rows .* `classes`.*'lo', 'lo\.'"):
        assert load_table(tmp_path / "a.csv", "y", classes=["lo", "hi"])[1].tolist() == ["lo", "hi"]
    # YAML reads `classes: [yes, no]` as booleans.
    assert read(tmp_path, "a,outcome\n1,no\noops,maybe\n3,yes\n", classes=[True, False])[0] == [[1], [3]]


def test_ids_and_counters_are_left_out_unless_kept(tmp_path):
    rng = np.random.default_rng(0)
    area = rng.choice(10**6, 60, replace=False)
    columns = {
        "serial": rng.choice(10**8, 60, replace=False),
        "area": area,
        "length": area**0.5,
        "position": np.arange(5, 65),
        "name": [f"person {index}" for index in range(60)],
        "PassengerId": rng.permutation(600)[:60],
        "store_id": rng.integers(3, size=60),
        "outcome": rng.integers(2, size=60),
    }
    frame = pd.DataFrame(columns)
    features, _ = load(tmp_path, frame.to_csv(index=False), keep="position")
    assert list(features) == ["serial", "area", "length", "position", "store_id"]
    assert features["store_id"].dtype == "str"
    bare = {"label": 8, "header": False}
    assert list(load(tmp_path, frame.to_csv(index=False, header=False), **bare)[0]) == ["2", "3", "6", "7"]
    assert "1" in load(tmp_path, frame.iloc[:, 1:].to_csv(index=False, header=False), label=7, header=False)[0]


def test_only_ids_are_taken_for_ids_by_the_end_of_their_names(tmp_path):
    rng = np.random.default_rng(0)
    names = ["amount_paid", "bid", "uric_acid", "customerid", "USERID"]
    frame = pd.DataFrame({name: rng.choice(10**6, 200, replace=False) for name in names})
    assert list(load(tmp_path, frame.assign(outcome=[0, 1] * 100).to_csv(index=False))[0]) == names[:3]


@pytest.mark.parametrize("rows", [99_999, 100_000])
def test_a_long_table_loses_its_ids_and_no_other_column(tmp_path, rows):
    rng = np.random.default_rng(0)
    columns = {"id": np.arange(rows), "a": rng.random(rows), "counter": np.arange(rows), "b": rng.random(rows)}
    frame = pd.DataFrame(columns).assign(outcome=np.arange(rows) % 2)
    assert list(load(tmp_path, frame.to_parquet(), "data.parquet")[0]) == ["a", "b"]


def with_labels(labels):
    return "x,outcome\n" + "".join(f"{np.sin(row)},{label}\n" for row, label in enumerate(labels))


@pytest.mark.parametrize("strays", [["34o0"], ["-"], ["#DIV/0!"], ["inf"], [f"<{limit}" for limit in range(12)]])
@pytest.mark.parametrize("numbers", [[*range(100, 160)], [0.5 + row % 15 for row in range(60)]])
def test_strays_among_measurements_do_not_turn_them_into_classes(tmp_path, numbers, strays):
    text = with_labels(numbers + strays)
    with pytest.raises(InputError, match=r"row 62: .* is not a number"):
        load(tmp_path, text)
    assert load(tmp_path, text, missing=strays)[1].tolist() == numbers


def test_measurements_keep_one_unit_and_classes_keep_their_names(tmp_path):
    grams = [f"{mass} g" for mass in range(100, 160)]
    assert load(tmp_path, with_labels(grams))[1].tolist() == list(range(100, 160))
    for stray in ("2 kg", "2"):
        with pytest.raises(InputError, match=f"row 62: '{stray}' is not a number"):
            load(tmp_path, with_labels([*grams, stray]))
    for names in (["1", "2", "3", "4+"], ["36 months", "60 months"], ["01/02/2024", "01/03/2024"]):
        assert load(tmp_path, with_labels(names * 15))[1].tolist() == names * 15
    assert load(tmp_path, with_labels(grams * 2), categories="outcome")[1].tolist() == grams * 2


@pytest.mark.parametrize("mark", [".", ","])
@pytest.mark.parametrize(
    "totals", ["Total;450.0;3435", ";;3435", "Total;450;Total", "Total;450.0;3435\n;;\nSource: own;;"]
)
def test_a_row_of_totals_is_left_out(tmp_path, totals, mark):
    rows = "".join(f"{'ab'[row % 2]};{row + 0.5};{100 + row}\n" for row in range(30))
    (tmp_path / "sums.csv").write_text(f"group;size;mass\n{rows}{totals}\n".replace(".", mark))
    with pytest.warns(UserWarning, match="totals of the rows above"):
        features, labels = load_table(tmp_path / "sums.csv", "mass")
    assert labels.tolist() == list(range(100, 130)) and features["size"].sum() == 450


@pytest.mark.parametrize(
    "labels", [[*range(100, 130), 5000], [0] * 30 + [1, 1, 1, 3], [2**power for power in range(30)]]
)
def test_a_large_last_value_that_is_no_total_stays(tmp_path, labels):
    assert load(tmp_path, with_labels(labels))[1].tolist() == labels


def test_letters_after_a_number_that_are_no_unit_are_kept(tmp_path):
    seats = [f"{row}{letter}" for row in range(1, 26) for letter in "ABC"] * 3
    text = "seat;power;outcome\n" + "".join(f"{seat};{row % 7}e2;{row % 2},5\n" for row, seat in enumerate(seats))
    features, _ = load(tmp_path, text)
    assert features["seat"].tolist() == seats
    assert features["power"].tolist() == [100 * (row % 7) for row in range(len(seats))]


def test_codes_that_would_be_equal_as_numbers_stay_apart(tmp_path):
    text = "code,outcome\n1.1,1.1\n1.10,1.10\n2.a,2.a\n1,1\n1.0,1.0\n"
    features, labels = load(tmp_path, text)
    assert features["code"].tolist() == labels.tolist() == ["1.1", "1.10", "2.a", "1", "1"]
    assert load(tmp_path, text, classes=["1.10", "2.a"])[1].tolist() == ["1.10", "2.a"]


def test_labels_that_are_codes_come_back_as_text(tmp_path):
    assert load(tmp_path, with_labels(["01", "02"]))[1].tolist() == ["01", "02"]
    assert load(tmp_path, with_labels(["7.1", "7.10"]), categories="outcome")[1].tolist() == ["7.1", "7.10"]


def test_categories_that_differ_by_a_stray_stop_are_named(tmp_path):
    (tmp_path / "a.csv").write_text("island,y\nDream,0\nDream.,1\nBiscoe,0\nDream,1\n")
    with pytest.warns(UserWarning, match=r"'island': these count as different categories.*'Dream', 'Dream\.'"):
        load_table(tmp_path / "a.csv", "y")


def test_a_row_of_means_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("y,a\n" + "p,0.5\nq,0.25\n" * 10 + "Mean,0.375\n")
    with pytest.warns(UserWarning, match="a single row, and may be mistakes or summaries: 'Mean'"):
        load_table(tmp_path / "a.csv", "y")


def test_a_file_without_header_or_known_separator_is_refused(tmp_path):
    with pytest.raises(InputError, match="no row has two fields"):
        load(tmp_path, "1:2:p\n3:4:q\n", label=3, header=False)


def test_a_very_wide_table_is_read(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).random((30, 7000))).add_prefix("a long name for column ")
    assert load(tmp_path, frame.assign(outcome=[0, 1] * 15).to_csv(index=False))[0].shape == (30, 7000)


def long_table(row, text, column=1):
    rows = [[str(index / 7), str(index / 3), "fine", "pq"[index % 2]] for index in range(300)]
    for number in [row] if isinstance(row, int) else row:
        rows[number - 2][column] = text
    return "\n".join(map(",".join, [["a", "b", "note", "outcome"], *rows]))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (long_table(101, "heavy"), "column 'b', row 101: 'heavy' is not a number"),
        ("Title\n\n" + long_table(101, "x" * 10**6), f"row 103: '{'x' * 40}…' is not a number"),
        (long_table(101, '"see chart', column=2), "row 101 opens a quote that is never closed"),
        (long_table([101, 150], '"see chart', column=2), "row 101 opens a quote that runs on"),
        (long_table(201, "1,2,3"), "row 201 has 6 fields"),
        (CLEAN.replace("1300", "inf"), "column 'weight', row 3: the value is infinite"),
        (CLEAN.replace("yes", "no"), "column 'Out come': it has only one class"),
        (CLEAN.replace("1300", "1,300"), "row 3 has 4 fields"),
        (CLEAN.replace("1300,", ""), "row 3 has 2 fields"),
        (CLEAN.replace("Out come", "outcomes"), "`label` names no column: 'outcome'. The nearest names are 'outcomes'"),
        (CLEAN.replace("size", "outcome"), "2 columns are called"),
        ("0.5,2,p\n0.4,1,p\n0.7,3,outcome\n0.6,4,p\n0.8,5,outcome\n", "is a value in row 3, not a name"),
        ("0.5,2,outcome\n0.4,1,p\n0.7,3,outcome\n", "set `header=False`"),
        ("a;outcome\n1,234;0\n987;1\n", "column 'a', row 2: '1,234' may hold a decimal mark or a thousands separator"),
        ("a;outcome\n1.5;0\n2,5;1\n", "column 'a', row 3: '2,5' is not a number"),
        ('a,b,outcome\n0.25,"3,1",0\n0.5,"2,4",1\n', "column 'b', row 2: '3,1' is not a number"),
        ("a,outcome\n01/02/2024,0\n03/02/2024,1\n", "Set `day_first`"),
        ("id,outcome\n1,0\n2,1\n", "no column is left as a feature"),
        ("a,outcome\n", "no row below the header"),
        ("", "the file is empty"),
        ("größe,outcome\n1,0\n".encode("latin-1"), "set `encoding`"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_fault_is_named_with_its_column_and_row(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        load(tmp_path, text)
    assert message in str(error.value) and "data.csv" in str(error.value) and len(str(error.value)) < 600


def test_one_refusal_lists_all_that_is_wrong(tmp_path):
    text = long_table(50, "heavy").replace("\n0.0,", "\ninf,")
    with pytest.raises(InputError) as error:
        load(tmp_path, text, ignore="nots", classes=["p", "r"])
    for part in ("`ignore` names no column: 'nots'", "no class 'r'", "column 'a', row 2", "column 'b', row 50"):
        assert str(error.value).count(part) == 1


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "data.npz", x=np.array([{}, {}]), outcome=[0, 1])
    with pytest.raises(InputError, match="allow_pickle=False"):
        load_table(tmp_path / "data.npz", "outcome")


def test_a_table_past_the_limit_is_refused_from_its_head(tmp_path, monkeypatch):
    monkeypatch.setattr("relurates.data.reading.contents.MAX_VALUES", 1000)
    monkeypatch.setattr(pd, "read_csv", None)
    with pytest.raises(InputError, match="exceed the limit of 1,000"):
        load(tmp_path, "a,b,outcome\n" + "1,2,0\n" * 1000)
