"""`relurates.learning_curve`, as a notebook or a script calls it."""

import importlib
import os
import re
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest
from project import ROOT
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import relurates as rr

PENGUINS = pd.read_csv(ROOT / "examples/penguins.csv")
QUICK = {"sizes": [20, 40, 80], "seeds": 2, "yardsticks": ["constant"]}


def test_the_tutorials_call_needs_no_main_guard_and_leaves_no_file(tmp_path):
    [code] = re.findall(r"```python\n(import pandas.*?)```", (ROOT / "docs/own-data.md").read_text(), re.S)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "scratch").mkdir()
    checks = "import sys\nprint(curves, {'tensorflow', 'snakemake'} & sys.modules.keys())"
    (tmp_path / "script.py").write_text(code + checks)
    environment = os.environ | {"TMPDIR": str(tmp_path / "scratch")}
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert all("% done: " in line for line in done.stderr.splitlines())
    assert done.stdout.endswith("set()\n") and re.search(r"\n  forest +0\.\d+", done.stdout)
    made = {path.name for path in tmp_path.iterdir()} - {"examples", "scratch", "script.py"}
    assert made == {"penguins.html"} and not list((tmp_path / "scratch").iterdir())


def test_least_squares_has_the_risk_of_its_closed_form():
    """With d normal features, its expected squared error is σ²(1 + 1/n)(n − 2)/(n − d − 2)."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(20_000, 5))
    frame = pd.DataFrame(x).assign(y=x.sum(axis=1) + 2 * rng.normal(size=len(x)))
    learners = {"ols": LinearRegression()}
    table = rr.learning_curve(frame, "y", learners, sizes=[20, 60, 500], seeds=60, yardsticks=[]).table
    n = table["n"]
    assert (4 * (1 + 1 / n) * (n - 2) / (n - 7)).between(table["risk_low"], table["risk_high"]).all()
    assert (table["risk_high"] < 1.15 * table["risk_low"]).all()


def test_a_notebook_gets_the_answer_and_the_figure_as_text_and_keeps_its_own_style(tmp_path):
    frame = PENGUINS.rename(columns={"sex": "<script>"})
    before = frame.copy()
    style = dict(matplotlib.rcParams)
    estimator = SVC()
    curves = rr.learning_curve(frame, "<script>", {"svm": estimator}, target=0.05, **QUICK)
    for page in (curves._repr_html_(), curves.report(tmp_path / "report.html").read_text()):
        assert "&lt;script&gt;" in page and "<script>" not in page and 'src="data:image/png;base64,iVBOR' in page
    assert "To reach 0.05" in str(curves) and curves.plot()._repr_png_().startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams) == style and frame.equals(before) and not hasattr(estimator, "support_")


def test_a_frame_of_pandas_own_types_gives_what_its_file_does():
    typed = PENGUINS.convert_dtypes().astype({"island": "category"}).set_axis(np.arange(len(PENGUINS)) % 7)
    options = {"learners": {"near": KNeighborsClassifier()}, **QUICK}
    of_file = rr.learning_curve(ROOT / "examples/penguins.csv", "sex", cores=1, **options)
    assert list(rr.learning_curve(typed, "sex", **options).table["risk"]) == list(of_file.table["risk"])


def test_a_learner_from_a_module_that_was_edited_between_calls_is_the_edited_one(tmp_path, monkeypatch):
    code = "class Guess:\n    def fit(self, x, y): pass\n    def predict(self, x): return [{}] * len(x)\n"
    monkeypatch.syspath_prepend(tmp_path)
    risks = []
    for guess in ("0", "1 + 0"):
        (tmp_path / "guessing.py").write_text(code.format(guess))
        module = importlib.reload(importlib.import_module("guessing"))
        curves = rr.learning_curve(PENGUINS, "species", {"guess": module.Guess()}, **QUICK)
        risks.append(curves.table["risk"][0])
    assert risks == pytest.approx([1 - 152 / 344, 1 - 68 / 344], abs=0.01)


def test_a_learner_that_fails_or_crashes_is_named_and_the_next_call_works():
    class Failing:
        def fit(self, x, y):
            raise RuntimeError("no licence")

        def predict(self, x):
            return x[:, 0]

    class Crashing(Failing):
        def fit(self, x, y):
            os._exit(1)

    with pytest.raises(rr.InputError, match=r"\(mine\) n=80 seed=0 failed: RuntimeError: no licence") as caught:
        rr.learning_curve(PENGUINS, "sex", {"mine": Failing()}, **QUICK)
    assert ", in fit\n" in str(caught.value.__cause__)
    with pytest.raises(rr.InputError, match=r"a process died while fitting data \(mine\)"):
        rr.learning_curve(PENGUINS, "sex", {"mine": Crashing()}, **QUICK)
    assert rr.learning_curve(PENGUINS, "sex", {"svm": SVC()}, **QUICK).table["risk"].min() < 0.2


def test_a_leak_and_copied_rows_are_told_in_the_answer_and_in_the_report(tmp_path):
    leaking = PENGUINS.assign(ring=PENGUINS["sex"].map({"male": "blue", "female": "red"}))
    curves = rr.learning_curve(pd.concat([leaking, leaking[100:130]]), "sex", {"svm": SVC()}, **QUICK)
    for text in (str(curves), curves.report(tmp_path / "report.html").read_text()):
        assert "The label can be read from “ring” alone" in text and "30 rows repeat another beyond chance" in text


def test_sizes_beyond_the_table_are_said_to_have_no_result(tmp_path):
    curves = rr.learning_curve(PENGUINS, "sex", {"svm": SVC()}, sizes=5000, yardsticks=[])
    assert "3 fits have no result (skipped). The first is svm at n = 5,000: only 267 rows" in str(curves)
    assert "only 267 rows" in curves.report(tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"label": "sx"}, "the frame: `label` names no column: 'sx'. The nearest names are 'sex'"),
        ({"label": PENGUINS["sex"]}, "`label`: should be the name of a column"),
        ({"data": PENGUINS.to_numpy()}, "`data`: should be a pandas frame or a path"),
        ({"data": "absent.csv"}, "`data`: should be a readable file"),
        ({"ignor": "year"}, "`ignor`: unknown key. Did you mean `ignore`?"),
        ({"task": "regression"}, "Classes need `task='classification'`"),
        ({"target": 5}, "`target`: a target for the error should be a number between 0 and 1"),
        ({"learners": {"svm": SVC}}, "`learners['svm']`: should be an object"),
        ({"learners": {"a": {"learner": {"kind": "cnn"}}}}, "`learners['a']['learner']`: a learner of this kind is no"),
        ({"keep_models": True}, "`keep_models`: needs a config"),
    ],
)
def test_a_refusal_names_the_argument(arguments, message):
    with pytest.raises(rr.InputError, match=re.escape(message)):
        rr.learning_curve(**{"data": PENGUINS, "label": "sex"} | arguments)
