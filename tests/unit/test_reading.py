"""Tables as people save them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from relurates.base.errors import InputError
from relurates.problems.kinds.table import Table
from relurates.problems.pool import training_count
from relurates.reading import labelled

CLEAN = "size,weight,Out come\n1.5,20,yes\n-0.25,1300,no\n3e2,7,no\n"
X, LABEL = [[1.5, 20], [-0.25, 1300], [300, 7]], [True, False, False]


def settings(path, **options):
    return Table(**{"kind": "table", "path": path, "label": "outcome", "gammas": 1, "sizes": 1} | options)


def read(folder, text, name="data.csv", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return [part.tolist() for part in labelled.read_labelled(folder / name, settings(folder / name, **options))]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1300", "1.300"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("1300", '"1,300"').replace("-", "−"),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n  \n"),
        CLEAN.replace("\n", ",\n"),
        "Outcome\nMeasured in May, by machine\n\n" + CLEAN,
        CLEAN.replace("yes", "ÿ").replace("1300,no", "1300,ño").replace("7,no", "7,n\u0303o"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("Out come", '" OUT_COME "').replace("7,no", "7, No"),
        "".join(f"{index},{line}\n" for index, line in zip(["", 0, 1, 2], CLEAN.splitlines(), strict=True)),
    ],
)
def test_a_file_as_saved_reads_as_the_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [X, LABEL]


def test_other_formats_and_encodings(tmp_path):
    frame = pd.DataFrame(X, columns=["a", "b"], index=[7, 3, 9]).assign(outcome=pd.Categorical(["m", "b", "b"]))
    assert read(tmp_path, frame.to_parquet(), "data.parquet") == [X, LABEL]
    np.savez(tmp_path / "arrays.npz", x=X, outcome=LABEL)
    assert read(tmp_path, (tmp_path / "arrays.npz").read_bytes(), "DATA.NPZ") == [X, LABEL]
    assert read(tmp_path, CLEAN.replace("size", "größe").encode("utf-16"), encoding="utf-16") == [X, LABEL]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, max_size=9), st.sampled_from(".,"))
def test_numbers_come_back_exactly(tmp_path_factory, values, mark):
    frame = pd.DataFrame({"a": [*values, 0.5], "outcome": np.arange(len(values) + 1) % 2})
    text = frame.to_csv(sep=";", decimal=mark, index=False)
    assert read(tmp_path_factory.getbasetemp(), text)[0] == frame[["a"]].to_numpy().tolist()


def test_classes_and_ignored_columns(tmp_path):
    text = "id,a,outcome\nk,1,no\nl,oops,maybe\nm,3,yes\n"
    # YAML reads `classes: [yes, no]` as booleans.
    assert read(tmp_path, text, classes=[True, False], ignore=["ID"]) == [[[1], [3]], [True, False]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Title\n" + CLEAN.replace("\n-", "\n\n \n-").replace(",7,", ",,"),
            "column 'weight', row 7: the value is missing",
        ),
        (CLEAN.replace("1300", "NaN"), "column 'weight', row 3: the value is missing"),
        (CLEAN.replace("1300", "heavy"), "column 'weight', row 3: 'heavy' is not a finite number"),
        (CLEAN.replace("1300", "inf"), "column 'weight', row 3: 'inf' is not a finite number"),
        (CLEAN.replace("7,no", "7,"), "column 'Out come', row 4: the label is missing"),
        (CLEAN.replace("7,no", "7,maybe"), "column 'Out come', row 4: a third class"),
        (CLEAN.replace("yes", "no"), "column 'Out come' has only one class"),
        (CLEAN.replace("1300", "1,300"), "row 3 has 4 fields"),
        (CLEAN.replace("Out come", "outcomes"), "`label` names no column: 'outcome'. The nearest names are 'outcomes'"),
        (CLEAN.replace("size", "outcome"), "2 columns are called"),
        ("a;outcome\n1,234;0\n987;1\n", "column 'a', row 2: '1,234' may hold a decimal mark or a thousands separator"),
        ("a;outcome\n1.5;0\n2,5;1\n", "column 'a', row 3: '2,5' is not a finite number"),
        ("a,outcome\n", "no row below the header"),
        ("", "the file is empty"),
        ("größe,outcome\n1,0\n".encode("latin-1"), "set `encoding`"),
    ],
)
def test_a_fault_is_named_with_its_column_and_row(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        read(tmp_path, text)
    assert message in str(error.value) and "data.csv" in str(error.value)


def test_a_pickle_is_never_loaded(tmp_path):
    np.savez(tmp_path / "data.npz", x=np.array([{}, {}]), outcome=[0, 1])
    with pytest.raises(InputError, match="allow_pickle=False"):
        labelled.read_labelled(tmp_path / "data.npz", settings(tmp_path / "data.npz"))


def test_a_table_past_the_limit_is_refused_from_its_head(tmp_path, monkeypatch):
    monkeypatch.setattr(labelled, "MAX_VALUES", 1000)
    (tmp_path / "data.csv").write_text("a,b,outcome\n" + "1,2,0\n" * 1000)
    with pytest.raises(InputError, match="exceed the limit of 1,000"):
        settings(tmp_path / "data.csv").dimension()


def test_features_are_scaled_by_the_training_side_alone(tmp_path):
    path, rng = tmp_path / "data.csv", np.random.default_rng(0)
    frame = pd.DataFrame(1e9 + rng.normal(size=(100, 20))).assign(flat=5, outcome=np.arange(100) % 2)
    frame.to_csv(path, index=False)
    pool = settings(path).draw_pool([], 0)
    train, test = np.split(pool["x"], [training_count(pool)])
    assert len(train) == 60 and (train.min(axis=0) == 0).all() and train.max(axis=0).tolist() == [1] * 20 + [0]
    assert test.max() > 1 and len(np.unique(train[:, 0])) == 60
    frame[:20].to_csv(path, index=False)
    with pytest.raises(InputError, match="column 'outcome': too few rows: a class of 10"):
        settings(path).draw_pool([], 0)
