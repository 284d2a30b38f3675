"""Released code gives its declared revisions, and results of the first release stay in use."""

import json
import shutil

import golden
import pytest
from project import ROOT, TABLE

from relurates import load_cells
from relurates.learners.learner import Learner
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


def test_load_cells_lists_every_revision(released):
    released.configure("{studies: margin, margin: {run: sphere, training: {max_epochs: 1}}}")
    released.insert("learners/network.py", "widths", "width *= 2")
    released.run(TABLE)
    cells = load_cells(released / "results")
    assert cells.groupby("study").size().to_dict() == {"margin": 8, "regression": 2}
    sphere = cells.query("problem == 'sphere' and n == 200").set_index("settings.training.max_epochs")
    assert sphere["revisions.network learner"][1].startswith("edited-")
    assert sphere["settings.code"][50_000] == "7a953c6311" and sphere["epochs"][50_000] > 1000
