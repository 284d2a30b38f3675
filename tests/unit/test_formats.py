"""Each format of file, its header and its limits."""

import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import openpyxl
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from relurates import InputError
from relurates.data.reading.formats import read_file
from relurates.data.reading.layout import Layout

ROWS = [[row / 4, row % 7, "pq"[row % 2]] for row in range(24)]
NAMES = ["a", "b", "y"]
FRAME = pd.DataFrame(ROWS, columns=NAMES)
CSV = FRAME.to_csv(index=False)
BODY = CSV.partition("\n")[2]


def read(folder, content, name="data.csv", label="y", **keys):
    if isinstance(content, openpyxl.Workbook):
        name = "data.xlsx"
        content.save(folder / name)
    elif content is not None:
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_file(Layout(path=folder / name, label=label, **keys))


def rows_of(contents):
    return contents.frame.to_numpy().tolist()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def test_the_same_rows_come_from_each_format_and_archive(tmp_path):
    FRAME.to_feather(tmp_path / "a.feather")
    FRAME.to_stata(tmp_path / "a.dta", write_index=False)
    coded = FRAME.assign(y=[1, 2] * 12)
    pyreadstat.write_sav(coded, tmp_path / "a.sav", variable_value_labels={"y": {1: "p", 2: "q"}, "b": {0: "never"}})
    files = {
        **dict.fromkeys(["a.feather", "a.dta", "a.sav"]),
        "a.jsonl": FRAME.to_json(orient="records", lines=True),
        "a.csv.bz2": bz2.compress(CSV.encode()),
        "a.csv.xz": lzma.compress(CSV.encode()),
        "a.zip": zipped({"inner/a.csv": CSV, "__MACOSX/._a.csv": "x"}),
        "b.zip": zipped({"a.parquet": FRAME.to_parquet()}),
        "a.sav.gz": gzip.compress((tmp_path / "a.sav").read_bytes()),
        "a.arff.csv": CSV,
    }
    for name, content in files.items():
        assert rows_of(read(tmp_path, content, name)) == ROWS, name


def test_arff_with_spaces_quotes_and_any_letters(tmp_path):
    head = "% c\n@RELATION r\n@attribute \"a b\" REAL\n@attribute c string\n@attribute y{Genève,'a, b'}\n@data\n"
    contents = read(tmp_path, head + "1, 'it\\'s', Genève\n\n?,\t\"x\",'a, b',\n", "a.arff")
    assert list(contents.frame) == ["a b", "c", "y"]
    assert contents.frame.fillna({"a b": -1}).to_numpy().tolist() == [[1, "it's", "Genève"], [-1, "x", "a, b"]]
    with pytest.raises(InputError, match="column 'a b', row 7: 'one' is not a number"):
        read(tmp_path, head + "one,x,Genève\n", "a.arff")


def test_libsvm_with_comments_and_queries(tmp_path):
    contents = read(tmp_path, "# made by hand\n1 qid:7 1:0.5 # first\n0 qid:8 2:3\n", "a.svm")
    assert contents.frame.to_dict("list") == {"x1": [0.5, 0], "x2": [0, 3], "query_id": [7, 8], "y": [1, 0]}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.pkl", b"\x80\x04.", r"\.pkl files are not supported"),
        ("a.tar.gz", b"", r"\.tar files are not supported"),
        ("a.zip", zipped({"a.csv": CSV, "b.csv": CSV}), "should hold one file, and holds 2"),
        ("a.jsonl", '{"y": 1}\n{"y":\n', "row 2 is not valid JSON"),
        ("a.sav", CSV, "cannot be read as spss"),
        ("a.xlsx", CSV, "cannot be read as excel"),
        ("a.arff", CSV, "no line @data"),
        ("a.csv.xz", CSV, "a.csv.xz: "),
        ("a.svm", "1 1:1 1000000:1\n0 2:1\n", "1,000,000 columns exceed the limit of 100,000"),
        ("a.csv.gz", gzip.compress(f"{CSV * 9}{'1' * 12_000_000}".encode(), 1), "limit of 10,000,000 characters"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content, name)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.text('ab,"\n ;', max_size=8), st.integers(0, 2), st.sampled_from(",;\t"))
def test_valid_csv_comes_back_whatever_its_fields_hold(tmp_path_factory, text, place, separator):
    frame = FRAME[["a", "y"]].copy()
    frame.insert(place, f"n{text}n", ["plain", f"n{text}n"] * 12)
    contents = read(tmp_path_factory.getbasetemp(), frame.to_csv(sep=separator, index=False))
    assert contents.frame.astype("str").to_dict("list") == frame.astype("str").to_dict("list")


def test_an_open_quote_between_tabs_is_text(tmp_path):
    notes = ['"Well, she said', "fine", 'a 9" nail', "fine"]
    text = "note\ty\n" + "".join(f"{note}\tp\n" for note in notes)
    contents = read(tmp_path, text)
    assert contents.frame["note"].tolist() == notes and [guess.key for guess in contents.guesses] == ["quotes"]
    assert read(tmp_path, text.replace("\t", "|"), quotes=False).frame["note"].tolist() == notes


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ("a,b,y\nkg,,\n", NAMES),
        ('a,b,y\nHow heavy?,How many?,Bought?\n"{""id"":1}","{""id"":2}","{""id"":3}"\n', NAMES),
        ("size,,y\nleft,right,\n", ["size left", "size right", "y"]),
        ("size,size,y\nleft,right,y\n", ["size left", "size right", "y"]),
        (",,result\na,b,y\n", NAMES),
    ],
)
def test_further_header_rows_are_no_data(tmp_path, head, names):
    contents = read(tmp_path, head + BODY)
    assert list(contents.frame) == names and rows_of(contents) == ROWS
    assert [guess.key for guess in contents.guesses] == ["header_rows"]


def test_a_first_row_with_gaps_is_data_and_a_key_overrules_the_header(tmp_path):
    assert len(read(tmp_path, "a,b,y\nNA,NA,p\n" + BODY).frame) == 25
    assert len(read(tmp_path, "a,b,y\nNA,NA,rare\n" + BODY, header_rows=1).frame) == 25
    assert rows_of(read(tmp_path, "a,b,y\n1,2,3\n" + BODY, header_rows=[1, 2])) == ROWS


def test_a_sparse_header_is_no_title_unless_a_full_one_follows(tmp_path):
    padded = CSV.replace("\n", ",,,,,\n")
    for text in (padded, "y,by month,,,,,,\n" + padded):
        assert read(tmp_path, text).frame[NAMES].to_numpy().tolist() == ROWS


def test_the_sheet_is_the_first_visible_table_or_the_one_asked_for(tmp_path):
    codebook = [["name", "meaning"], ["y", "the outcome"], *([f"v{row}", "unused"] for row in range(30))]
    book = workbook(old=[NAMES, *ROWS[:21]], about=codebook, data=[NAMES, *ROWS], more=[NAMES, *ROWS, *ROWS])
    book["old"].sheet_state = "hidden"
    book.active = 1
    contents = read(tmp_path, book)
    assert rows_of(contents) == ROWS and "the sheet 'data' is read" in contents.guesses[0].finding
    assert rows_of(read(tmp_path, book, sheet="Old")) == ROWS[:21]
    with pytest.raises(InputError, match=r"names no sheet: 'new'\. The workbook has 'old', 'about'"):
        read(tmp_path, book, sheet="new")


def test_merged_cells_hold_their_value_in_each_row(tmp_path):
    day = datetime.datetime(2024, 5, 1)
    book = workbook(data=[["site", "day", "y"], ["north", day, 1], [None, None, 2], [None, None, 3], ["south", day, 4]])
    book["data"].merge_cells("A2:A3")
    frame = read(tmp_path, book).frame
    assert frame["site"].fillna("").tolist() == ["north", "north", "", "south"]
    assert frame["day"].dt.day.fillna(0).tolist() == [1, 0, 0, 1]


def test_formulas_without_values_are_named_and_a_far_cell_costs_nothing(tmp_path):
    book = workbook(data=[NAMES, *ROWS])
    book["data"]["B3"] = "=A3*2"
    book["data"]["XFD9000"] = "note"
    contents = read(tmp_path, book)
    assert contents.frame.shape == (25, 4) and "formulas in B3." in contents.faults["b"]
