"""One job shares a study's cells out among its workers as it goes."""

import os
import signal

import joblib
import pytest
from project import TABLE, finish, wait_for

# The first fit of all waits while the folder `first` exists. Each fit notes its process.
LEARNER = """
import os, time
import numpy as np

class Noted:
    def fit(self, x, y):
        try:
            os.mkdir("once")
        except FileExistsError:
            os.mkdir(f"fits/{time.time_ns()}-{os.getpid()}")
            time.sleep(0.2)
            self.held = np.ones(10**7) if len(kept) < 6 else None
            kept.append(self.held)
            return
        os.mkdir(f"fits/0-{os.getpid()}")
        while os.path.exists("first"):
            time.sleep(0.02)

    def predict(self, x):
        return [0] * len(x)

kept = []  # half a gigabyte, which loky would take for a leak

def build():
    return Noted()
"""
# Twelve cells, whose size makes them seem worth two workers.
CONFIG = """
margin:
  variants: {default: {learner: {kind: file, path: noted.py}}}
  problems: {ball: {dim: 500, sizes: 1500, seeds: 12, train_pool: 9000}}
"""


@pytest.fixture
def run(project):
    """In which all twelve fits have begun, and the first is waiting."""
    if joblib.cpu_count() < 2:
        pytest.skip("needs two workers at once")
    (project / "noted.py").write_text(LEARNER)
    project.configure(CONFIG)
    (project / "fits").mkdir()
    (project / "first").mkdir()
    run = project.start(TABLE)
    wait_for(lambda: len(project.files()) == 11, seconds=60)
    return run


def processes(project):
    return [int(path.name.partition("-")[2]) for path in sorted((project / "fits").iterdir())]


def test_one_slow_cell_holds_up_no_other_and_none_is_computed_twice(project, run):
    (project / "first").rmdir()
    finish(run)
    assert sorted(map(processes(project).count, set(processes(project)))) == [1, 11]
    assert project.cells()["risk"].count() == 12


def test_a_worker_that_is_killed_costs_only_its_own_cell(project, run):
    os.kill(processes(project)[0], signal.SIGKILL)
    output = finish(run, fails=True)
    assert "1 of 12 cells failed" in output and "a process died" in output and len(project.pending()) == 1


def test_a_learner_that_cannot_be_loaded_holds_up_no_other(trained):
    (trained / "broken.py").write_text("import no_such_library")
    trained.configure("margin: {run: [ball, disc], variants: {broken: {learner: {path: broken.py}}}}")
    disc = "{kind: sphere, dim: 2, gammas: 1, sizes: 50, seeds: 1, test_pool: 900}"
    trained.configure(f"margin: {{problems: {{disc: {disc}}}}}")
    output = trained.run(TABLE, fails=True)
    assert "7 of 8 cells failed" in output and "broken.py, line 1: ModuleNotFoundError" in output
    assert len(trained.files()) == 7
