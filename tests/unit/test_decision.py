"""The decision, and curves that were measured elsewhere. Both on curves whose truth is known."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from relurates import Curves, InputError
from relurates.commands.forecast import main as forecast_command
from relurates.curves.decision import Decision, model_scatter
from relurates.report.decision import decision

SIZES = 50 * 2 ** np.arange(6)


def law(size):
    return 0.05 + 2 * size**-0.5


def runs(name="error", score=lambda error: error, seeds=5, law=law):
    sizes = np.tile(SIZES, seeds)
    errors = law(sizes) * np.random.default_rng(0).lognormal(0, 0.02, len(sizes))
    return pd.DataFrame({"n": sizes, "seed": np.repeat(range(seeds), len(SIZES)), name: score(errors)})


def said(curves):
    return " ".join(decision(curves))


def owning(curves, rows):
    counts = pd.DataFrame({"group": ["used", "training"], "name": "", "rows": [rows, SIZES[-1]]})
    return replace(curves, about={"rows": counts})


def numbers_before(words, text):
    return [int(number.replace(",", "")) for number in re.findall(rf"([\d,]+) {words}", text)]


def test_all_sizes_count_from_what_the_user_has():
    curves = owning(Curves.from_frame(runs(), target=law(4000), label_cost=2), 2000)
    text = said(curves)
    assert text.startswith("You have 2,000 rows. Trained on 1,600 of them")
    even, likely = numbers_before("more rows", text)
    chances = curves.outlooks["the learner"].expected(2000.0 + np.array([even, likely])).chance(law(4000))
    assert chances == pytest.approx([0.5, 0.8], abs=0.04)
    assert 1000 < even < 4000 and f"at a cost of {2 * even:,}" in text

    assert "you have enough" in said(owning(Curves.from_frame(runs(), target=law(1750)), 4000))
    budget = said(owning(Curves.from_frame(runs(), target=law(4000), budget=3000, label_cost=2), 2000))
    assert "With your budget (3,000 rows, at a cost of 2,000)" in budget and "is then" in budget
    gains = said(owning(Curves.from_frame(runs()), 2000))
    assert "twice the data (4,000 rows)" in gains and "(20,000 rows)" in gains and "chance" not in gains


def test_a_size_that_met_the_target_by_luck_is_not_enough():
    frame = runs(law=lambda size: np.where(size == 200, 0.1, 0.2))
    assert "enough" not in said(Curves.from_frame(frame, target=0.15))


def test_it_says_when_another_learner_buys_more_than_data_and_when_nothing_was_learnt():
    flat, low, constant = (runs(law=lambda size, level=level: level + 0.1 / size) for level in (0.3, 0.1, 0.3))
    text = said(Curves.from_frame(pd.concat([flat.assign(learner="words"), low.assign(learner="bert")]), target=0.02))
    assert "from words to bert is worth more than ten times the data" in text
    assert "More data will buy little" in text and "unlikely" in text and "more rows" not in text
    assert "buy little" not in said(Curves.from_frame(runs()))
    text = said(Curves.from_frame(pd.concat([flat.assign(learner="words"), constant.assign(learner="Constant")])))
    assert "No learner clearly beats the constant" in text and "expect" not in text
    assert "too small" in text, "a small pilot cannot tell poor features from few rows"


def test_one_models_scatter_is_told_from_that_of_the_test_rows():
    rng = np.random.default_rng(0)
    cells = pd.DataFrame({"n": np.tile(SIZES, 200), "seed": np.repeat(range(200), len(SIZES)), "risk_se": 0.03})
    of_test_rows = 0.03 * rng.normal(size=200)[cells["seed"]]
    cells["risk"] = 0.2 * (1 + 0.1 * rng.normal(size=len(cells))) + of_test_rows
    assert model_scatter(cells) == pytest.approx(0.1, rel=0.15)


def test_the_named_test_rows_show_the_target_four_times_in_five():
    facts = Decision(Curves.from_frame(runs()))
    rows = round(facts.test_size("the learner", 1600, 0.13))
    most_errors = stats.binom.ppf(0.05, rows, 0.13) - 1
    assert stats.binom.cdf(most_errors, rows, law(1600)) == pytest.approx(0.8, abs=0.07)
    assert 0.5 < facts.chance_of_one_model("the learner", 1600, 0.102) < 0.95


@given(
    st.sampled_from(
        [
            ("accuracy", lambda error: 1 - error, 1),
            ("Val Acc", lambda error: 100 * (1 - error), 1),
            ("test_roc_auc", lambda error: 1 - error, 1),
            ("val/loss", lambda error: error, 0),
            ("neg_mean_squared_error", lambda error: -error, 0),
        ]
    )
)
def test_the_columns_name_gives_the_direction(case):
    name, score, best = case
    expected = Curves.from_frame(runs()).forecast(8000)["estimate"].item()
    curves = Curves.from_frame(runs(name, score))
    assert abs(best - curves.forecast(8000)["estimate"].item()) == pytest.approx(expected)
    assert curves.needed(abs(best - 0.09))["answer"].item() == "forecast"


def test_a_shared_test_set_widens_the_interval_as_a_count_of_errors_would():
    last = Curves.from_frame(runs(seeds=30), test_size=500).table.iloc[-1]
    assert last["risk_high"] - last["risk"] == pytest.approx(1.96 * np.sqrt(0.1 * 0.9 / 500), rel=0.03)


@pytest.mark.parametrize(
    ("frame", "keys", "message"),
    [
        (runs("score"), {}, "does not say which way is better"),
        (runs("quality"), {}, "no column is named for a measure"),
        (runs().assign(auc=0.9), {}, "several measures"),
        (runs().rename(columns={"n": "rows"}), {}, "no column is called `n`"),
        (runs().assign(n=0.5), {}, "a size should count rows"),
        (runs().drop(columns="seed").assign(epoch=1), {}, "Keep one row"),
        (runs("accuracy", lambda error: 1 - error), {"target": 90}, "between 0 and 1"),
        (runs().assign(error=lambda frame: frame["error"] - 0.2), {}, "the error should be between 0 and 1"),
    ],
)
def test_a_curve_that_could_be_misread_is_refused(frame, keys, message):
    with pytest.raises(InputError, match=message):
        Curves.from_frame(frame, **keys)


def test_an_accuracy_that_is_called_an_error_is_pointed_out():
    assert "Check the column's name" in str(Curves.from_frame(runs(score=lambda error: 1 - error)))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast")
    frame = runs("Accuracy", lambda error: 1 - error).assign(learner="=<b>" + 60 * "x", train_accuracy=0.99)
    frame.to_csv(folder / "runs.csv", sep=";", decimal=",", index=False)
    forecast_command([str(folder / "runs.csv"), "--target", "0.92", "--results", str(folder / "results")])
    return folder / "results/report.html", Curves.from_frame(frame, target=0.92)


def test_the_command_gives_the_answer_of_the_frame_in_the_order_of_a_decision(report):
    path, curves = report
    page = path.read_text()
    assert decision(curves)[1] in page and "<b>x" not in page and "<details open" not in page
    parts = ["To reach 0.92", "<img", "A test of the forecast", "Methods", "<details"]
    assert sorted(parts, key=page.index) == parts
    assert pd.read_csv(path.parent / "curve/curves.csv")["variant"][0].startswith("'=")
    with pytest.raises(SystemExit, match="already holds report"):
        shutil.copy(path, path.parent.parent)
        forecast_command([str(path.parents[1] / "runs.csv"), "--results", str(path.parents[1])])


def test_the_figure_shows_scores_with_better_at_the_top(report):
    [axes] = report[1].plot().axes
    assert axes.get_ylabel() == "accuracy" and axes.yaxis_inverted()
    assert axes.yaxis.get_major_formatter()(0.02) == "0.98"
    assert any(np.allclose(line.get_ydata(), 0.01) for line in axes.lines if len(line.get_ydata()) == len(SIZES))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_page_fits_a_phone_and_prints_on_two_pages(report, tmp_path):
    """A frame gives the page a phone's width, which is less than a window's least."""
    path, _ = report
    (tmp_path / "phone.html").write_text(f"""
        <iframe src="{path.as_uri()}" style="width: 360px; height: 9000px; border: 0" onload="
            const page = this.contentDocument;
            page.querySelectorAll('details').forEach(part => part.open = true);
            const figure = page.images[0].getBoundingClientRect();
            document.title = JSON.stringify([page.documentElement.scrollWidth, figure.width])
        "></iframe>""")
    browser = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--allow-file-access-from-files",
        f"--user-data-dir={tmp_path}",
    ]
    shown = subprocess.run([*browser, "--dump-dom", (tmp_path / "phone.html").as_uri()], capture_output=True, text=True)
    page_width, figure_width = json.loads(re.search("<title>(.*)</title>", shown.stdout)[1])
    assert page_width == 360 and figure_width > 300
    subprocess.run([*browser, f"--print-to-pdf={tmp_path}/page.pdf", path.as_uri()], capture_output=True, check=True)
    assert 1 <= len(re.findall(rb"/Type\s*/Page\b", (tmp_path / "page.pdf").read_bytes())) <= 2
