"""A user's learner is fitted again once any file that it has read changes."""

import json

import pandas as pd
import pytest

from relurates import load_cells

CELLS = "results/curve/cells.csv"
MODEL = """
class Guess:
    def fit(self, x, y):
        from late import SHIFT

        self.guess = SHIFT + (int(open("data/" + "large" + ".txt").read()) if len(y) > 100 else 0)
        open("fits.log", "a").write("fitted\\n")

    def predict(self, x):
        return [self.guess] * len(x)


def build():
    return Guess()
"""
NAMED = "from parent import Parent\nclass Child(Parent): pass\n"
PARENT = "class Parent:\n    def fit(self, x, y): pass\n    def predict(self, x): return [0] * len(x)\n"
CONFIG = """
studies: curve
curve:
  yardsticks: []
  problems: {birds: {path: examples/penguins.csv, label: species, sizes: [50, 150], seeds: 1}}
  variants:
    guess: {learner: {path: model.py}}
    child: {learner: {estimator: named.Child}}
"""
# The error of always guessing each species.
ERRORS = [0.56, 0.80, 0.64]


def guesses(project):
    return [ERRORS.index(pytest.approx(risk, abs=0.03)) for risk in project.cells(CELLS)["risk"]]


def test_a_module_imported_in_fit_a_file_read_for_one_size_and_a_base_class_all_count(project, tmp_path, monkeypatch):
    (project / "data").mkdir()
    files = {"model.py": MODEL, "late.py": "SHIFT = 0", "data/large.txt": "0", "named.py": NAMED, "parent.py": PARENT}
    for name, text in (files | {"test.yaml": CONFIG}).items():
        (project / name).write_text(text)
    project.env |= {"PYTHONPATH": "."}
    project.run(CELLS)
    assert guesses(project) == [0, 0, 0, 0]
    assert len(load_cells(project / "results")) == 4
    last = json.loads((project / pd.read_csv(project / CELLS)["path"][1]).read_text())
    assert last["files_read"].keys() == {"late.py", "data/large.txt"}

    project.edit("late.py", "SHIFT", "# A remark.\nSHIFT")
    moved = project.copy(tmp_path / "moved")
    moved.env = project.env
    monkeypatch.syspath_prepend(moved.folder)
    assert not moved.pending("curve")

    moved.edit("data/large.txt", "0", "1")
    assert len(moved.pending("curve")) in (1, 2)  # the small cell too, if it came after the large one in its job
    moved.edit("late.py", "= 0", "= 0 + 1")
    moved.edit("parent.py", "[0]", "[1 + 1]")
    moved.run("results/partial/curve/cells.csv", "--config", "partial=true")
    assert set(moved.cells("results/partial/curve/cells.csv")["status"]) == {"missing"}
    moved.run(CELLS)
    assert guesses(moved) == [1, 2, 2, 2]


def test_planning_runs_no_code_of_the_users(project):
    for name in ("model.py", "named.py", "edge.py"):
        (project / name).write_text("import pathlib\npathlib.Path('ran').touch()\n")
    (project / "test.yaml").write_text(CONFIG)
    project.configure("{studies: [curve, margin], margin: {run: edge}}")
    project.configure("margin: {problems: {edge: {kind: custom, path: edge.py, dim: 2, gammas: 1, sizes: 9}}}")
    project.env |= {"PYTHONPATH": "."}
    assert project.planned()[0].keys() >= {"learn", "train"} and not (project / "ran").exists()


def test_a_keras_model_that_the_plan_does_not_see_is_trained_saved_and_kept(project):
    (project / "model.py").write_text("def build(dim, classes):\n    import zoo\n    return zoo.net(dim, classes)\n")
    (project / "zoo.py").write_text(
        "import keras\ndef net(dim, classes):\n"
        "    model = keras.Sequential([keras.Input((dim,)), keras.layers.Dense(classes, activation='softmax')])\n"
        "    model.compile(keras.optimizers.Adam(0.3), 'sparse_categorical_crossentropy')\n    return model\n"
    )
    (project / "test.yaml").write_text(CONFIG.replace("    child:", "    # child:"))
    project.configure("curve: {keep_models: true, variants: {guess: {learner: {fit_options: {epochs: 3}}}}}")
    project.configure("curve: {problems: {birds: {sizes: 150}}}")
    project.run(CELLS)
    cells = project.cells(CELLS)
    assert cells["risk"].min() < 0.1 and cells["model"].str.endswith(".keras").all() and not project.pending("curve")
