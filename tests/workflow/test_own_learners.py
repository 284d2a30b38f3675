"""A user's learner is fitted again once any file that it has read changes."""

import json

import pandas as pd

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
    return [ERRORS.index(round(risk, 2)) for risk in project.cells(CELLS)["risk"]]


def test_a_module_imported_in_fit_a_file_read_for_one_size_and_a_base_class_all_count(project, tmp_path):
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
    assert moved.planned(CELLS)[1] == 0

    moved.edit("data/large.txt", "0", "1")
    assert moved.planned(CELLS)[1] in (1, 2)  # the small cell too, if it came after the large one in its job
    moved.edit("late.py", "= 0", "= 0 + 1")
    moved.edit("parent.py", "[0]", "[1 + 1]")
    moved.run("results/partial/curve/cells.csv", "--config", "partial=true")
    assert set(moved.cells("results/partial/curve/cells.csv")["status"]) == {"missing"}
    moved.run(CELLS)
    assert guesses(moved) == [1, 2, 2, 2]
