"""What a user sees before any job starts. tests/unit/test_config.py has the other messages."""

import json
import re

import pytest
from project import NETWORK, STORED, TABLE


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("margin={training: {learning_rat: 1}}", "margin.training.learning_rat: unknown key"),
        ("margin={problems: {ball: {gammas: [0]}}}", "margin.problems.ball.gammas: should be a number above 0"),
        ("margin={run: [mnist], problems: {mnist: {path: no.npz}}}", "margin.problems.mnist.path: should be a"),
        ("margin={run: [bal]}", "margin.run: `bal` is not one of margin.problems"),
    ],
)
def test_a_bad_setting_stops_with_one_message(project, setting, message):
    output = project.run("--config", setting, fails=True)
    assert output.count(message) == 1
    assert "Traceback" not in output and ".smk" not in output
    assert not (project / "results").exists()


def test_a_repeated_key_stops_the_run(project):
    with (project / "test.yaml").open("a") as config:
        config.write("margin: {keep_models: true}")
    assert "test.yaml: `margin` is set in line 3 and again in line 11" in project.run(fails=True)


def test_spellings_of_the_same_values_name_the_same_cells(trained):
    nested = "margin={keep_models: false, training: {learning_rate: 1e-2}, "
    nested += "problems: {ball: {gammas: [5.0], train_pool: 4e3}}}"
    assert trained.planned("margin", "--config", nested) == ({}, 0)


def test_the_plan_of_the_papers_grid(project):
    output = project.run("plan", "--config", "resources={memory_gb: 80}", config="config/paper.yaml")
    assert "8,700 of 8,700 cells" in output
    widest = re.search(r"^sphere50 +0.1 .*", output, re.M)[0].split()
    assert widest[2:5] == ["15", "13", "17,217"]  # N = ⌈28038^(2/2.1)⌉
    assert 37 < float(widest[6]) < 41
    assert "2 from n = 56,412" in " ".join(widest)
    assert not project.files()


def test_the_papers_grid_is_a_few_dozen_cluster_jobs(project):
    jobs, cells = project.planned("margin", "--profile", "profiles/slurm", config="config/paper.yaml", cores=None)
    assert cells == 8700
    assert jobs["train"] >= 10 and sum(jobs[rule] for rule in ("pool", "proxy", "train", "train_cpu")) <= 48


def test_other_digits_come_from_the_download_rule(project):
    project.configure("margin: {run: [mnist], problems: {mnist: {classes: [3, 8], seeds: 2}}}")
    assert project.planned("margin")[0]["download"] == 1


def test_the_plans_disk_is_that_of_the_prepared_data_and_saved_networks(project):
    project.configure(STORED)
    project.configure(NETWORK)
    project.configure("""
        margin:
          keep_models: true
          network: {width_scale: 200, width_exponent: 0}
          training: {max_epochs: 1}
          problems: {ring: {train_pool: 200000, test_pool: 1000, sizes: 150}}
    """)
    planned = dict(re.findall(r"(prepared data|saved networks) (\d+) MB", project.run("plan")))
    project.run(TABLE)
    for use, pattern in (("prepared data", "data/**/*.np?"), ("saved networks", "cells/**/*.keras")):
        taken = sum(path.stat().st_size for path in (project / "results/margin").glob(pattern))
        assert int(planned[use]) == pytest.approx(taken / 1e6, rel=0.15)
    assert "Disk" not in project.run("plan")


def test_a_wide_network_takes_no_more_memory_than_planned(project):
    project.env["TF_ENABLE_ONEDNN_OPTS"] = "1"  # as on a CPU with AVX-512
    project.configure(NETWORK)
    project.configure("""
        margin:
          network: {width_scale: 3500, width_exponent: 0}
          training: {max_epochs: 1}
          problems: {ball: {sizes: 32, seeds: 1, test_size: 100, risk_points: 100}}
    """)
    project.run(TABLE)
    [job] = (json.loads(text) for text, _ in project.files("results/margin/batches/*.done.json").values())
    assert 0.7 < job["memory"] / job["estimated_memory"] < 1.05
