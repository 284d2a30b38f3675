"""Released code gives its declared revisions, and results of the first release stay in use."""

import json
import shutil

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
from relurates.measures.measure import Measure
from relurates.problems.classification import ClassificationProblem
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
    for contract in (Encoder, Measure, Split):
        assert {f"{kind} {contract.__name__.lower()}" for kind in contract.kinds()} <= parts.keys()
    assert {f"{kind} data" for kind in ClassificationProblem.kinds()} <= parts.keys()


def test_every_part_gives_its_golden_numbers(tmp_path):
    expected = json.loads(golden.NUMBERS.read_text())
    numbers = golden.compute(tmp_path)
    assert numbers.keys() == expected.keys()
    assert [fault for name in numbers for fault in golden.differences(name, numbers[name], expected[name])] == [], (
        ADVICE
    )


def test_released_cells_are_reused_whole(released):
    stored = released.files()
    output = released.run(TABLE, "results/regression/cells.csv")
    assert "Rule: train" not in output and "Rule: fit" not in output
    assert released.files() == stored
    rows = [*released.cells().to_dict("records"), *released.cells("results/regression/cells.csv").to_dict("records")]
    assert len(rows) == len(stored) - 1 == 7
    for row in rows:
        result = json.loads(stored[row["path"]][0])["result"]
        assert all(row[key] == value for key, value in result.items() if key != "errors")

    released.edit("ring.py", "def sample", "# A remark.\ndef sample")
    assert released.planned(TABLE) == ({}, 0)
    released.edit("ring.py", "- 0.3", "- 0.25")
    assert released.planned(TABLE)[1] == 1


def test_a_released_boundary_reruns_once_its_unlisted_data_file_changes(released):
    """The stored hashes know nothing of the file, so they must not vouch for it after the first run."""
    [cell] = released.folder.glob("results/margin/cells/ring/*/*.json")
    released.run(TABLE)
    [note] = json.loads((cell.parents[1] / "byte-hashes.notes").read_text())
    note["stands_for"].append("the hash of a data file that has changed since")
    (cell.parents[1] / "byte-hashes.notes").write_text(json.dumps([note]))
    assert released.planned(TABLE)[1] == 1


@pytest.mark.filterwarnings("ignore:.*rows are left out")
def test_a_table_that_release_0_2_0_stored_opens_whole_and_gives_the_same_risks_under_curve():
    stored = RELEASED / "0.2.0"
    [cell] = load_cells(stored).itertuples()
    opened = open_cell(cell.path)
    assert opened.evaluate(Ridge().fit(opened.x, opened.y).predict)["risk"] == pytest.approx(cell.risk, rel=1e-6)

    features, labels = load_table(ROOT / "examples/penguins.csv", "body_mass_g")
    saved = joblib.load(cell.path.replace(".json", ".joblib"))
    assert np.mean((saved.predict(features) - labels) ** 2) == pytest.approx(cell.risk, rel=0.2)

    keys = {"sizes": cell.n, "seeds": 1, "yardsticks": []}
    today = learning_curve(ROOT / "examples/penguins.csv", "body_mass_g", {"ridge": Ridge()}, **keys).cells.iloc[0]
    assert (today["risk"], today["risk_se"]) == pytest.approx((cell.risk, cell.risk_se), rel=1e-5)


def test_load_cells_lists_every_revision(released):
    released.configure("{studies: margin, margin: {run: sphere, training: {max_epochs: 1}}}")
    released.insert("learners/network.py", "widths", "width *= 2")
    released.run(TABLE)
    cells = load_cells(released / "results")
    assert cells.groupby("study").size().to_dict() == {"margin": 8, "regression": 2}
    sphere = cells.query("problem == 'sphere' and n == 200").set_index("settings.training.max_epochs")
    assert sphere["revisions.network learner"][1].startswith("edited-")
    assert sphere["settings.code"][50_000] == "7a953c6311" and sphere["epochs"][50_000] > 1000
