import json
import os
import re
import resource
import signal
from pathlib import Path

import numpy as np
import psutil
import pytest
from project import CHECKPOINTS, ENDLESS, STORED, TABLE, Project, changed, finish, is_training, wait_for

# Three cells of about a second each, which save a checkpoint after every call of the compiled program.
LONG = """
resources: {checkpoint_minutes: 1.0e-9}
margin:
  variants: {default: {learner: null}}
  training: {learning_rate: 1.0e-5, max_epochs: 8000, patience: 8000}
  problems: {ball: {seeds: 1}}
"""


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
    [*_, trainer] = (process for process in processes if process.cmdline()[-1].endswith(".train.py"))
    trainer.send_signal(number)
    output = finish(run, fails=True)
    psutil.wait_procs(processes, timeout=30)  # a worker outlives its parent by a moment, and may finish its cell
    return output


def test_kill_9_loses_no_finished_cell(project, uninterrupted):
    project.configure(LONG)
    interrupt(project, signal.SIGKILL, lambda: project.files() and project.files(CHECKPOINTS))
    finished = project.files()
    assert 1 <= len(finished) < 3

    output = project.run("margin_rates", "--config", "partial=true")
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
    trained.configure("margin: {keep_models: true, problems: {ball: {dim: 1000, seeds: 1, sizes: [150, 400]}}}")
    limit = (2**20, 2**20)
    output = trained.run(TABLE, fails=True, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit))
    assert "File too large" in output
    assert not trained.files("results/margin/cells/**/.*")
    assert all(json.loads(text) for text, _ in trained.files().values())
    assert before.keys() <= trained.files().keys()
    trained.run(TABLE)
    assert all((trained / path).exists() for path in trained.cells()["model"])


def test_a_nan_loss_marks_its_cells_and_the_sweep_goes_on(networks):
    networks.configure("margin: {variants: {wild: {training: {learning_rate: 1.0e+30, patience: 30}}}}")
    networks.run("margin_figures")
    cells = networks.cells().set_index("variant")
    assert set(cells["status"]["wild"]) == {"diverged"}
    assert cells["risk"]["wild"].isna().all() and cells["risk"]["default"].notna().all()
    assert list(networks.cells("results/margin/rates.csv")["diverged"]) == [0, 6]
    assert (networks / "results/margin/figures/variants.pdf").exists()


def test_a_cell_that_raises_does_not_stop_the_others(stored):
    for path in stored.files():
        (stored / path).unlink()
    [pool] = stored.folder.glob("results/margin/data/*/*/seed1/pool.npy")
    np.save(pool, np.zeros(3))
    output = stored.run(TABLE, fails=True)
    assert "3 of 6 cells failed" in output
    assert [Path(path).stem[-5:] for path in stored.files()] == ["seed0"] * 3


def test_files_that_were_cut_short_are_made_again(stored):
    stored.run()
    numbers = stored.numbers()
    [pool] = stored.folder.glob("results/margin/data/*/*/seed1/pool.npy")
    whole = {path: path.read_bytes() for path in (pool, stored / TABLE, stored / "results/report.html")}
    (stored / "results/report.html").write_bytes(whole[stored / "results/report.html"][:50])
    assert stored.planned() == ({"page": 1, "all": 1}, 0)
    (stored / TABLE).write_bytes(whole[stored / TABLE][:500])
    assert "margin_cells" in stored.planned()[0]

    pool.write_bytes(whole[pool][:-100])
    next(stored.folder.glob("results/margin/cells/*/*/*seed1.json")).unlink()
    stored.run(TABLE)
    assert pool.read_bytes() == whole[pool] and stored.numbers() == numbers and len(stored.cells()) == 6


def run_with(project, rule, action, *arguments):
    """Run the workflow, and do `action` once it is planned: just before its first job of `rule`."""
    (project / "Paused").write_text(
        f"""
include: "Snakefile"

def pause(wildcards):
    if workflow.scheduler and not Path("resume").exists():
        Path("paused").touch()
        while not Path("resume").exists():
            __import__("time").sleep(0.02)
    return 0

workflow.get_rule("{rule}").resources["pause"] = pause
"""
    )
    run = project.start("--snakefile", "Paused", *arguments)
    wait_for(lambda: (project / "paused").exists() or run.poll() is not None)
    try:
        action()
    finally:
        (project / "resume").touch()
    return run


def test_a_data_file_saved_during_a_run_is_not_stored_under_the_old_hash(project):
    project.configure("""
        margin:
          run: [rows]
          problems: {rows: {kind: table, path: rows.csv, label: y, gammas: natural, sizes: 20, seeds: 1}}
    """)
    (project / "rows.csv").write_text("a,y\n" + "".join(f"{i / 7},{i % 2}\n" for i in range(60)))
    output = finish(run_with(project, "pool", lambda: project.edit("rows.csv", "0.0,", "0.1,"), TABLE), fails=True)
    assert "has changed since this run was planned" in output and "data of rows" in output
    assert not project.files("results/margin/data/**/*.np?")


@pytest.mark.parametrize(("rule", "module"), [("train", "learners/scikit.py"), ("pool", "problems/pool.py")])
def test_code_pulled_during_a_run_is_not_stored_under_the_old_hash(project, rule, module):
    project.configure(STORED)
    run = run_with(project, rule, lambda: project.append(module, "np.seterr(all='ignore')"), TABLE)
    assert re.search("changed since (it|this run) was planned", finish(run, fails=True))
    assert not project.files()
    assert bool(project.files("results/margin/data/**/pool.npy")) == (rule == "train")


def test_a_pull_that_leaves_the_numbers_alone_does_not_stop_a_run(project, trained):
    finish(run_with(project, "train", lambda: project.append("learners/scikit.py", "# A remark."), TABLE))
    assert project.numbers() == trained.numbers()


def test_a_finished_cell_that_is_not_visible_fails_the_run_and_the_next_run_mends_it(trained):
    path = trained / trained.cells()["path"][0]
    path.unlink()
    run = run_with(trained, "margin_cells", path.unlink, "margin", "--latency-wait", "1")
    assert "cannot be read after 1 s" in finish(run, fails=True)
    assert len(trained.pending()) == 1


def test_a_look_leaves_a_running_sweep_alone(stored):
    """The sweep waits between its data and its training, with tables of a smaller grid in its folder."""
    stored.configure("margin: {problems: {ring: {seeds: 3}}}")

    def look():
        before = stored.files("results/margin/[cd]*/**/*.*") | stored.files("results/margin/cells.csv")
        output = stored.run("margin_rates", "--config", "partial=true", "--nolock")
        assert "results/partial/margin/rates.csv" in output and "Drawing the points" not in output
        assert stored.files("results/margin/**/*.*").items() >= before.items()

    sweep = run_with(stored, "train", look, "margin_rates")
    finish(sweep)
    assert list(stored.cells("results/partial/margin/rates.csv")["missing"]) == [3]
    assert stored.cells()["risk"].count() == 9
    assert list(stored.cells("results/margin/rates.csv")["missing"]) == [0]
    assert stored.planned("margin_rates") == ({}, 0)


def test_a_look_after_an_upgrade_keeps_the_full_tables(stored):
    before = stored.files("results/margin/**/*.*")
    stored.append("problems/pool.py", "np.seterr(all='ignore')")
    stored.run("margin_cells", "--config", "partial=true")
    assert stored.files("results/margin/**/*.*") == before
    assert set(stored.cells("results/partial/margin/cells.csv")["status"]) == {"missing"}


def test_a_read_only_results_folder_gets_one_message(trained):
    (trained / trained.cells()["path"][0]).unlink()
    for folder in (trained / "results").glob("**/"):
        folder.chmod(0o555)
    if os.geteuid() == 0:
        trained.launcher = ["setpriv", "--bounding-set=-dac_override"]
    output = trained.run("margin", fails=True)
    assert output.count("results: cannot write in") == 1 and "Traceback" not in output
    assert trained.planned("margin")[1] == 1


def test_sigterm_to_snakemake_alone_stops_training_with_a_checkpoint(project):
    """That is also all that a SLURM with cgroups does at a time limit."""
    project.configure(ENDLESS)
    run = project.start(TABLE)
    wait_for(lambda: is_training(project))
    run.terminate()
    assert "Stopped" in finish(run, fails=True)
    assert project.files(CHECKPOINTS) and not project.files()


@pytest.mark.parametrize("work", ["while True: pass", "hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)"])
def test_ctrl_c_ends_a_fit_that_would_never_end_even_inside_a_library(project, work):
    (project / "slow.py").write_text(
        "import hashlib, pathlib\n"
        "from sklearn.dummy import DummyClassifier\n"
        "class Slow(DummyClassifier):\n"
        "    def fit(self, x, y):\n"
        "        pathlib.Path('fitting').touch()\n"
        f"        {work}\n"
        "def build(): return Slow()\n"
    )
    project.configure("margin: {variants: {default: {learner: {kind: file, path: slow.py}}}}")
    assert "Stopped" in interrupt(project, signal.SIGINT, (project / "fitting").exists)
