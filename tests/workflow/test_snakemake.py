"""The workflow among Snakemake's other features, which is all that workflow/rules/relurates_adapter.py is for."""

import os
import re
import shutil

import joblib
import pytest
import yaml
from project import ROOT, STORED, TABLE, TINY, Project, most_at_once

from relurates import SNAKEFILE


@pytest.fixture
def parent(tmp_path):
    """The workflow of docs/module.md, in a folder with a config of its own."""
    folder = tmp_path / "parent"
    (folder / "config").mkdir(parents=True)
    (folder / "config/config.yaml").write_text("samples: samples.tsv")
    (folder / "test.yaml").write_text(yaml.safe_dump({"genome": "hg38", "relurates": yaml.safe_load(TINY)}))
    (folder / "Snakefile").write_text(
        re.search(r"```snakemake\n(.*?)```", (ROOT / "docs/module.md").read_text(), re.S)[1]
    )
    return Project(folder)


def provided_cores(output):
    return int(re.search(r"Provided cores: (\d+)", output)[1])


def test_another_workflow_uses_all_rules_under_its_own_names(parent, trained):
    parent.run()
    assert parent.numbers() == trained.numbers()
    assert float((parent / "best_slope.txt").read_text()) == trained.cells("results/margin/rates.csv")["slope"][0]
    assert "Nothing to be done" in parent.run()
    jobs, cells = parent.planned("rr_all", "--forcerun", "rr_train", "--set-resources", "rr_train:gpu=1")
    assert jobs.keys() >= {"rr_train_cpu", "rr_page", "rr_margin_figures"} and cells == 6
    assert "rr_margin_rates (Average, compare and forecast the curves" in parent.run("--list-rules")

    (parent / parent.cells()["path"][0]).unlink()
    with (parent / "Snakefile").open("a") as snakefile:
        snakefile.write("\nuse rule train from rates as rr_train with:\n    priority: 5\n")
    parent.run("rr_train")
    assert parent.numbers() == trained.numbers()


def test_a_module_refuses_a_prefix(parent):
    parent.edit("Snakefile", "    config:", "    prefix: 'sub'\n    config:")
    assert "Set `results` in its config instead" in parent.run(fails=True)


def test_a_run_without_hooks_from_a_folder_with_an_unrelated_config(parent, trained):
    (parent / "test.yaml").write_text(TINY)
    parent.run(TABLE, "--snakefile", SNAKEFILE, "--no-hooks")
    assert parent.numbers() == trained.numbers()


def test_cores_come_from_the_command_line_a_profile_or_the_machine(project):
    (project / "mine").mkdir()
    (project / "mine/config.yaml").write_text("cores: 1")
    assert provided_cores(project.run("plan", "--profile", "mine", cores=None)) == 1
    assert provided_cores(project.run("plan", "-j", "1", cores=None)) == 1
    assert provided_cores(project.run("plan", cores=None)) == joblib.cpu_count()


def test_a_dry_run_with_j_is_planned_for_this_machine(project):
    project.configure("resources: {memory_gb: null}")
    local = project.run("plan", "--dry-run", "--printshellcmds", "-j", "3", cores=None)
    cluster = project.run("plan", "--dry-run", "--printshellcmds", "--profile", "profiles/slurm", cores=None)
    assert "a limit of 80 GB" in cluster and "under a limit of" in local and "a limit of 80 GB" not in local


@pytest.mark.skipif(not shutil.which("taskset"), reason="needs taskset")
def test_no_more_jobs_run_at_once_than_the_machine_has_cores(project):
    project.configure(STORED)
    project.configure("margin: {run: [ring, mnist], problems: {mnist: {seeds: 1, smote: false}}}")
    project.launcher = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    assert most_at_once(project.run("margin", "--until", "pool", cores=8)) == 1


def test_a_look_stays_out_of_a_folder_that_snakemake_has_locked(trained):
    """The lock is all that shows of a run on another host."""
    (trained / ".snakemake/locks").mkdir(exist_ok=True)
    (trained / ".snakemake/locks/0.output.lock").write_text(f"{TABLE}\n")
    assert "results/partial/report.html" in trained.run("--config", "partial=true", "--nolock", "--summary")


def test_touch_is_refused_and_shows_no_old_slope(trained):
    trained.configure("margin: {problems: {ball: {train_pool: 5000}}}")
    before = trained.files("results/**/*.*")
    output = trained.run("margin", "--touch", fails=True)
    assert "Run without it" in output and "slope" not in output
    assert trained.files("results/**/*.*") == before


def test_a_local_run_does_not_depend_on_the_slurm_plugins_private_names(trained):
    (trained / "Renamed").write_text(
        'import snakemake_executor_plugin_slurm as plugin\ndel plugin.query_job_status\ninclude: "Snakefile"\n'
    )
    assert "Nothing to be done" in trained.run("margin", "--snakefile", "Renamed")


def test_cells_that_are_faster_on_a_cpu_run_there_although_there_is_a_card(networks):
    numbers = networks.numbers()
    output = networks.run("train", "--force", "--config", "resources={device: gpu}")
    assert "(Rule: train_cpu)" in output and "Training 6 cells" in output and networks.numbers() == numbers
