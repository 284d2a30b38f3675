"""Released code gives its declared revisions, and results of the first release stay in use."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import golden
import joblib
import numpy as np
import pytest
from project import ROOT, TABLE
from sklearn.linear_model import Ridge

from relurates import learning_curve, load_cells, load_table, open_cell
from relurates.data.encoders.encoder import Encoder
from relurates.data.splits.split import Split
from relurates.learners.learner import Learner
from relurates.problems.classification import ClassificationProblem
from relurates.sweep.migration import means_the_same
from relurates.sweep.revisions import declarations

RELEASED = ROOT / "tests/released"
ADVICE = "Declare the change with `python tests/golden/golden.py`; see docs/development.md."


@pytest.fixture
def released(project):
    shutil.copytree(RELEASED / "results", project / "results")
    shutil.copy(RELEASED / "ring.py", project.folder)
    shutil.copy(RELEASED / "config.yaml", project / "test.yaml")
    return project


def test_every_part_has_its_declared_fingerprint(tmp_path):
    parts = {part.name: part.code.value for cell in golden.planned_cells(tmp_path).values() for part in cell.parts}
    assert parts == {name: declared["fingerprint"] for name, declared in declarations().items()}, ADVICE
    assert {f"{kind} learner" for kind in Learner.kinds()} <= parts.keys()
    assert {"error measure", "balanced measure", "mse measure"} <= parts.keys()  # no other is stored
    for contract in (Encoder, Split):
        assert {f"{kind} {contract.__name__.lower()}" for kind in contract.kinds()} <= parts.keys()
    assert {f"{kind} problem" for kind in ClassificationProblem.kinds()} <= parts.keys()


def test_every_part_gives_its_golden_numbers(tmp_path):
    expected = json.loads(golden.NUMBERS.read_text())
    code = "import golden, json, pathlib, sys; print(json.dumps(golden.compute(pathlib.Path(sys.argv[1]))))"
    numbers = json.loads(subprocess.check_output([sys.executable, "-c", code, tmp_path], cwd=golden.HERE))
    assert numbers.keys() == expected.keys()
    assert [fault for name in numbers for fault in golden.differences(name, numbers[name], expected[name])] == [], (
        ADVICE
    )


def test_released_cells_are_reused_whole(released):
    stored = released.files()
    assert not released.pending() and not released.pending("regression")
    released.configure("margin: {run: [sphere, horizon, ring]}")  # whose table needs no Φ0
    output = released.run(TABLE, "results/regression/cells.csv")
    assert "Rule: train" not in output and "Rule: fit" not in output
    assert released.files() == stored
    rows = [*released.cells().to_dict("records"), *released.cells("results/regression/cells.csv").to_dict("records")]
    assert len(rows) == 6
    for row in rows:
        result = json.loads(stored[row["path"]][0])["result"]
        assert all(row[key] == value for key, value in result.items() if key != "errors")

    released.edit("ring.py", "- 0.3", "- 0.25")
    assert len(released.pending()) == 1


def test_new_cells_join_the_released_ones_and_other_settings_do_not(released):
    stored = released.files()
    released.configure("margin: {problems: {sphere: {seeds: 2}, ring: {seeds: 2}}}")
    folders = {Path(path).parent for path in stored}
    assert len(released.pending()) == 3 and {Path(path).parent for path in released.pending()} <= folders
    for change in ("sphere: {noise: 0.1}", "horizon: {boundary: wave}", "digits: {proxy: {steps: 9}}"):
        before = len(released.pending())
        released.configure(f"margin: {{problems: {{{change}}}}}")
        assert len(released.pending()) > before
    released.configure("regression: {effort: 2}")
    assert [Path(path).parts[-3] for path in released.pending("regression")] == ["shallow"]


@pytest.mark.parametrize(
    ("stored", "is_same"),
    [
        ({"a": 1, "b": {"c": 2}, "later": 0}, True),
        ({"a": 1, "b": {"c": 2}}, True),
        ({"a": 1.0, "b": {"c": 2}}, False),
        ({"a": 1}, False),
        ({"a": 1, "b": {"c": 2}, "later": 5}, False),
        ({"a": 1, "b": {"c": 2, "gone": 0}}, False),
    ],
)
def test_stored_settings_may_lack_only_a_key_that_is_at_its_default(stored, is_same):
    assert means_the_same(stored, {"a": 1, "b": {"c": 2}, "later": 0}, {"a": 1, "b": {"c": 2}}) == is_same


@pytest.mark.filterwarnings("ignore:.*rows are left out")
def test_a_table_that_release_0_2_0_stored_opens_whole_and_agrees_with_the_curve_study():
    stored = RELEASED / "0.2.0"
    [cell] = load_cells(stored).itertuples()
    opened = open_cell(cell.path)
    assert opened.evaluate(Ridge().fit(opened.x, opened.y).predict)["risk"] == pytest.approx(cell.risk, rel=1e-6)

    features, labels = load_table(ROOT / "examples/penguins.csv", "body_mass_g")
    saved = joblib.load(cell.path.replace(".json", ".joblib"))
    assert np.mean((saved.predict(features) - labels) ** 2) == pytest.approx(cell.risk, rel=0.2)

    keys = {"sizes": cell.n, "seeds": 5, "yardsticks": []}
    today = learning_curve(ROOT / "examples/penguins.csv", "body_mass_g", {"ridge": Ridge()}, **keys).table.iloc[0]
    assert today["risk"] == pytest.approx(cell.risk, abs=2 * cell.risk_se)


def test_load_cells_lists_every_revision(released):
    released.configure("{studies: margin, margin: {run: sphere, training: {max_epochs: 1}}}")
    released.insert("learners/network.py", "widths", "width *= 2")
    released.run(TABLE)
    cells = load_cells(released / "results")
    assert cells.groupby("study").size().to_dict() == {"margin": 8, "regression": 2}
    sphere = cells.query("problem == 'sphere' and n == 200").set_index("settings.training.max_epochs")
    assert sphere["revisions.network learner"][1].startswith("edited-")
    assert sphere["settings.code"][50_000] == "7a953c6311" and sphere["epochs"][50_000] > 1000
