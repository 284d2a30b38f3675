"""The SLURM profile on a real scheduler."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from project import TABLE, finish, wait_for

SCRIPT = Path(__file__).with_name("local-slurm")
PROFILE = ["--profile", "profiles/slurm", "--slurm-init-seconds-before-status-checks", "1"]
PROFILE += ["--seconds-between-status-checks", "1", "--latency-wait", "5"]

pytestmark = [
    pytest.mark.skipif(
        not all(map(shutil.which, ["slurmctld", "slurmd", "sbatch", "munged"])),
        reason="SLURM is not installed (Debian: slurmctld slurmd slurm-client munge)",
    ),
    pytest.mark.skipif(os.geteuid() != 0, reason="starting SLURM needs root"),
]


@pytest.fixture
def slurm():
    # Not pytest's folder, whose path can be too long for munge's socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            subprocess.run([SCRIPT, "start", folder], check=True)
            yield Path(folder)
        finally:
            subprocess.run([SCRIPT, "stop", folder], check=True)


def submissions(slurm, rule):
    lines = (slurm / "sbatch.log").read_text().splitlines()
    return [line for line in lines if re.search(rf"--comment rule_{rule}(_wildcards| )", line)]


def request(line, option):
    return int(re.search(rf" {option}[ =](\d+)", line)[1])


def test_the_gpu_request_reaches_sbatch_and_a_job_that_sees_no_gpu_fails(slurm, trained):
    trained.env["PATH"] = f"{slurm}/bin:{trained.env['PATH']}"
    trained.edit("profiles/slurm/config.yaml", "slurm_partition: null", "slurm_partition: main")
    (trained / trained.cells()["path"][0]).unlink()
    trained.run(TABLE, *PROFILE, "--retries", "0", cores=None, fails=True)
    [line] = submissions(slurm, "train")
    assert "--gpus=1" in line and "-p main" in line
    logs = "".join(path.read_text() for path in trained.folder.glob("results/logs/margin/train-*.log"))
    assert re.search(r"given a GPU, but TensorFlow sees none on \S+ \(CUDA_VISIBLE_DEVICES=\d\)", logs)
    assert len(trained.files()) == 5


def test_the_smoke_run_survives_a_cancelled_job_and_equals_a_local_run(slurm, smoke, tmp_path):
    cluster = smoke.create(tmp_path / "project")
    cluster.env["PATH"] = f"{slurm}/bin:{cluster.env['PATH']}"
    cluster.edit("profiles/slurm/config.yaml", "    gpu: 1", "    gpu: 0")
    run = cluster.start(*PROFILE, config="config/smoke.yaml", cores=None, start_new_session=True)
    try:
        early = wait_for(lambda: cluster.files("results/smoke/margin/cells/**/gamma*.json"), seconds=400)
        queue = subprocess.check_output([slurm / "bin/squeue", "--noheader", "--format", "%i %k"], text=True)
        subprocess.run([slurm / "bin/scancel", *re.findall(r"(\d+) rule_train", queue)], check=True)
        finish(run)
    finally:
        run.kill()

    *earlier, second = submissions(slurm, "train")
    [first] = [line for line in earlier if re.search(r"--comment \S+", second)[0] + " " in line]
    assert "--gpus" not in first
    assert request(second, "--mem") > request(first, "--mem")
    assert request(second, "-t") > request(first, "-t")
    assert early.items() <= cluster.files().items()
    assert cluster.numbers() == smoke.numbers()
    for rates in smoke.folder.glob("results/smoke/*/rates.csv"):
        assert (cluster / rates.relative_to(smoke.folder)).read_text() == rates.read_text()
