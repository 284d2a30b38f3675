import json
import resource
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest
from project import TABLE, Project, changed, finish, wait_for

# Three cells of about a second each, which save a checkpoint after every call of the compiled program.
LONG = """
resources: {checkpoint_minutes: 1.0e-9}
margin:
  training: {learning_rate: 1.0e-5, max_epochs: 8000, patience: 8000}
  problems: {ball: {seeds: 1}}
"""
CHECKPOINTS = "results/margin/cells/*/*.checkpoints/gamma*.npz"


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("whole") / "project")
    project.configure(LONG)
    project.run(TABLE)
    return project.numbers()


def interrupt(project, number, when):
    """Send a signal to the training process, and return what the run printed."""
    run = project.start(TABLE)
    wait_for(when)
    processes = psutil.Process(run.pid).children(recursive=True)
    [*_, trainer] = (process for process in processes if process.cmdline()[-1].endswith("train.py"))
    trainer.send_signal(number)
    return finish(run, fails=True)


def test_kill_9_loses_no_finished_cell(project, uninterrupted):
    project.configure(LONG)
    interrupt(project, signal.SIGKILL, lambda: project.files() and project.files(CHECKPOINTS))
    finished = project.files()
    assert 1 <= len(finished) < 3

    output = project.run("--config", "partial=true")
    assert "Training" not in output
    assert f"{3 - len(finished)} not trained yet" in output
    assert (project.cells()["status"] == "missing").sum() == 3 - len(finished)
    assert project.cells("results/margin/rates.csv")["missing"][0] == 3 - len(finished)

    for path, (content, _) in project.files(CHECKPOINTS).items():
        (project / path).write_bytes(content[: len(content) // 2])
    project.run(TABLE)
    assert not changed(finished, project.files()) & finished.keys()
    assert project.numbers() == uninterrupted
    assert "missing" not in set(project.cells()["status"])


def test_sigterm_saves_a_checkpoint_that_the_next_run_resumes(project, uninterrupted):
    project.configure(LONG)
    assert "Stopped" in interrupt(project, signal.SIGTERM, lambda: project.files(CHECKPOINTS))
    [path] = project.files(CHECKPOINTS)
    # Mark the time spent so far: only a resumed cell can report it.
    arrays = dict(np.load(project / path))
    np.savez(project / path, **(arrays | {"0": np.float64(1e6)}))
    project.run(TABLE)
    assert project.numbers() == uninterrupted
    assert list(project.cells().query("seconds > 1e6")["path"].map(lambda p: Path(p).stem)) == [Path(path).stem]
    assert not project.files(CHECKPOINTS)


def test_a_full_disk_leaves_no_partial_file(trained):
    """A limit on file size makes writes fail halfway, as a full disk does."""
    before = trained.files()
    trained.configure("margin: {keep_models: true, variants: {same: {}, wide: {network: {width_scale: 60}}}}")
    trained.configure("margin: {problems: {ball: {seeds: 1, sizes: [150]}}}")
    limit = (2**20, 2**20)
    output = trained.run(TABLE, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert "File too large" in output
    assert not trained.files("results/margin/cells/**/.*")
    assert all(json.loads(text) for text, _ in trained.files().values())
    assert before.keys() <= trained.files().keys()
    trained.run(TABLE)
    assert all((trained / path).exists() for path in trained.cells()["model"])


def test_a_nan_loss_marks_its_cells_and_the_sweep_goes_on(trained):
    trained.configure("margin: {variants: {sane: {}, wild: {training: {learning_rate: 1.0e+30, patience: 30}}}}")
    trained.run("margin")
    cells = trained.cells().set_index("variant")
    assert set(cells["status"]["wild"]) == {"diverged"}
    assert cells["risk"]["wild"].isna().all() and cells["risk"]["sane"].notna().all()
    assert list(trained.cells("results/margin/rates.csv")["diverged"]) == [0, 6]
    assert (trained / "results/margin/figures/variants.pdf").exists()


def test_a_cell_that_raises_does_not_stop_the_others(project):
    project.edit("src/relurates/studies/margin/worker.py", "    by_width = ", "    1 / (size - 150)\n    by_width = ")
    output = project.run(TABLE, fails=True)
    assert "2 of 6 cells failed" in output
    assert len(project.files()) == 4
