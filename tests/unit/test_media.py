"""Free text and images, without a pretrained model."""

import os

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from relurates.base.errors import InputError
from relurates.commands.learners import with_encoders
from relurates.data.encoders.media_transformers import Components, Words
from relurates.data.tabular.copies import with_equal
from relurates.data.vectors.cache import cached_vectors
from relurates.data.vectors.pixels import thumbnails
from relurates.learners.scikit import fit_estimator
from relurates.problems.curve_table import CurveTable
from relurates.problems.table_rows import TableRows
from relurates.studies.curve.study import Curve
from relurates.sweep.places import Places


def reviews(rows=600):
    """Each class favours half of 400 words."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("abcdefghij"), 6)) for _ in range(400)])
    label = rng.integers(2, size=rows)
    halves = (rng.random((rows, 12)) < 0.25) ^ label[:, None]
    texts = [" ".join(row) for row in words[200 * halves + rng.integers(200, size=(rows, 12))]]
    return pd.DataFrame({"review": texts, "y": label})


def loaded(frame, **keys):
    return CurveTable(path="frame", label="y", split="random", **keys).read_table({"path": frame})


def population_of(problem, table):
    problem = problem.with_facts(problem.inspect(table))
    return TableRows(problem, problem.draw_pool(table, 0), 0, lambda: table)


def risk_of(estimator, population):
    sample = population.sample(population.pool.train)
    return population.evaluate(fit_estimator(estimator, sample), sample)[0]["risk"]


@pytest.fixture
def digits(tmp_path):
    data = load_digits()
    for index in range(200):
        path = tmp_path / "digits" / f"class {data.target[index]}" / f"{index}.PNG"
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(np.uint8(15 * data.images[index])).save(path, "png")
    (tmp_path / "digits/class 0/.thumbnail.png").write_text("hidden")
    (tmp_path / "digits/notes.txt").write_text("no image")
    return tmp_path / "digits"


@pytest.mark.parametrize(
    ("values", "role"),
    [
        ([f"the parcel came {day} days late, and was wet" for day in range(100)], "text"),
        ([f"THE PARCEL CAME {day} DAYS LATE" for day in range(100)], "text"),
        ([f"荷物が{day}日遅れて届きました" for day in range(100)], "text"),
        (
            [f"Miller, Mrs. Anna {letter.upper()}{other}" for letter in "abcdefghij" for other in "klmnopqrst"],
            "left out",
        ),
        ([f"{number} Mill Lane, Little Town" for number in range(100)], "left out"),
        ([f"a{number}-bc-de-fg" for number in range(100)], "left out"),
        ([f"posters/{number}.jpg" for number in range(100)], "left out"),
        (["I do not agree at all", "I agree with most of it"] * 50, "category"),
    ],
)
def test_sentences_are_text_and_names_stay_out(values, role):
    frame = pd.DataFrame({"column": values, "x": np.sin(np.arange(100)), "y": np.arange(100) % 3})
    assert loaded(frame).roles["column"] == role
    assert loaded(frame, text=["Column"]).roles["column"] == "text"


def test_the_offline_text_encoder_is_about_as_good_as_tf_idf_and_a_vectorizer_gets_the_text():
    frame = reviews()
    population = population_of(CurveTable(path="frame", label="y"), loaded(frame))
    peer = make_pipeline(TfidfVectorizer(), LogisticRegression(C=10))
    train, test = (frame.iloc[rows] for rows in (population.train_rows, population.test_rows))
    expected = 1 - peer.fit(train["review"], train["y"]).score(test["review"], test["y"])
    assert risk_of(peer, population) == pytest.approx(expected)
    assert risk_of(LogisticRegression(), population) < expected + 0.03 < 0.2


def test_the_words_of_test_rows_decide_nothing():
    frame = reviews(100)
    problem = CurveTable(path="frame", label="y", split="random")
    first = problem.draw_pool(loaded(frame), 0)
    frame.loc[first.row[first.train :], "review"] += " and some more words"
    assert np.array_equal(problem.draw_pool(loaded(frame), 0).x[: first.train], first.x[: first.train])


def test_components_keep_the_angles_of_a_short_column():
    texts = reviews(30)[["review"]]
    components = Components(Words(), 40).fit_transform(texts)
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts["review"]).toarray()
    vectors -= vectors.mean(axis=0)
    gram = vectors @ vectors.T
    assert components @ components.T == pytest.approx(9 * gram / gram.diagonal().mean(), abs=1e-3)


def test_copies_of_a_text_stay_together_whatever_their_other_columns_hold():
    frame = reviews(100).assign(x=np.sin(np.arange(100)))
    frame.loc[7, ["review", "y"]] = frame["review"][3].upper().replace(" ", "  "), 1 - frame["y"][3]
    frame.loc[[10, 11], "review"] = "thank you"
    assert list(np.flatnonzero(loaded(frame).copies != np.arange(100))) == [7]


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=9))
def test_rows_are_joined_through_any_of_their_columns(rows):
    values = np.array(rows)
    is_linked = (values[:, None] == values).any(axis=2)
    expected = np.linalg.matrix_power(is_linked, len(rows)).argmax(axis=1)
    assert list(with_equal(np.arange(len(rows)), list(map(pd.Series, values.T)))) == list(expected)


def test_a_folder_of_images_is_learnt_as_its_pixels_are(digits):
    Image.open(digits / "class 3/3.PNG").save(digits / "class 3/copy.bmp")
    problem = CurveTable(path=digits, split="random")
    table = problem.read_table()
    assert len(table.labels) == 201 == len(table.originals) + 1
    assert list(table.labels.cat.categories) == [f"class {digit}" for digit in range(10)]
    assert risk_of(LogisticRegression(), population_of(problem, table)) < 0.1
    assert problem.model_copy(update={"encoder": "pixels"}).draw_pool(table, 0).x.shape == (201, 32 * 32 * 3)


def test_an_image_counts_by_what_it_shows_and_a_broken_one_is_named(digits, tmp_path):
    paths = sorted(digits.glob("*/*.PNG"))
    frame = pd.DataFrame({"scan": [path.relative_to(tmp_path) for path in paths], "y": np.arange(200) % 2})
    frame.to_csv(tmp_path / "scans.csv", index=False)
    study = Curve(problems={"scans": {"path": tmp_path / "scans.csv", "label": "y", "split": "random"}})

    def version():
        source = study.source("scans", Places(tmp_path / "results", tmp_path / "results"))
        source.keep_facts()
        return source.version

    first = version()
    os.utime(paths[0])
    assert version() == first
    Image.new("L", (8, 8), 100).save(paths[0], "png")
    assert version() != first
    paths[1].write_bytes(paths[1].read_bytes()[:60])
    with pytest.raises(InputError, match=f"cannot read the image {paths[1]}"):
        version()
    paths[1].unlink()
    with pytest.raises(InputError, match=f"{paths[1]}: No such file"):
        version()


def test_each_way_of_saving_a_picture_gives_its_pixels(tmp_path):
    grey = np.tile(np.linspace(0, 255, 32).round().astype(np.uint8), (32, 1))
    image = Image.fromarray(grey)
    turned = Image.Exif()
    turned[0x0112] = 6
    image.rotate(90).save(tmp_path / "turned.png", exif=turned)
    Image.fromarray(16 * grey.astype(np.uint16)).save(tmp_path / "deep.png")
    Image.merge("LA", [Image.new("L", (32, 32)), Image.fromarray(255 - grey)]).save(tmp_path / "ink.png")
    image.convert("P").save(tmp_path / "palette.gif")
    for pixels in thumbnails([str(path) for path in tmp_path.iterdir()]):
        assert pixels.reshape(32, 32, 3)[:, :, 1] == pytest.approx(grey.astype(float), abs=1)


def test_the_images_of_one_inner_folder_stay_on_one_side_and_sides_are_no_classes(digits):
    for path in list(digits.glob("*/*.PNG")):
        inner = path.parent / f"patient{int(path.stem) // 5}"
        inner.mkdir(exist_ok=True)
        path.rename(inner / path.name)
    table = CurveTable(path=digits).read_table()
    assert (table.structure.split, table.units.max() + 1) == ("group", 40)
    digits.rename(digits.with_name("train"))
    with pytest.raises(InputError, match="subfolders train, which are no classes"):
        CurveTable(path=digits.parent).read_table()


def test_each_vector_is_computed_once():
    computed = []

    def lengths(items):
        return cached_vectors(
            "test", items, items, lambda batch: computed.extend(batch) or np.c_[list(map(len, batch))], ""
        )

    assert lengths(["a", "bcd", "a"]).ravel().tolist() == [1, 3, 1]
    assert lengths(["ef", "bcd"]).ravel().tolist() == [2, 3]
    assert sorted(computed) == ["a", "bcd", "ef"]


def test_encoders_are_compared_on_the_same_rows(digits, tmp_path):
    variants = with_encoders({"default": {}}, ["pixels"])
    study = Curve(problems={"digits": {"path": digits, "sizes": 30, "seeds": 1, "split": "random"}}, variants=variants)
    cells = {cell.parameters["variant"]: cell for cell in study.cells(Places(tmp_path, tmp_path))}
    assert list(cells) == ["default", "network_pixels", "linear_pixels", "constant", "linear"]
    samples = []
    for name in ("linear", "linear_pixels"):
        cells[name].source.prepare("pool", 0)
        samples.append(cells[name].source.population(0, 0).sample(30))
    assert list(samples[0].rows) == list(samples[1].rows) and samples[0].x.shape != samples[1].x.shape
