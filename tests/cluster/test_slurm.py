"""The SLURM profile on a real scheduler."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from project import CHECKPOINTS, ENDLESS, TABLE, finish, is_training, training_logs, wait_for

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


def on_slurm(project, slurm):
    project.env["PATH"] = f"{slurm}/bin:{project.env['PATH']}"


def states(slurm):
    command = [slurm / "bin/squeue", "--noheader", "--states", "all", "--format", "%T"]
    return subprocess.check_output(command, text=True).split()


def request(line, option):
    return int(re.search(rf" {option}[ =](\d+)", line)[1])


@pytest.mark.parametrize(
    ("arguments", "option"),
    [(["--set-resources", "train:gpu=\"'1'\""], "--gpus=1"), (["--default-resources", "gres=gpu:1"], "--gres=gpu:1")],
)
def test_the_gpu_request_reaches_sbatch_and_a_job_that_sees_no_gpu_fails(slurm, networks, arguments, option):
    on_slurm(networks, slurm)
    networks.configure("{resources: {device: gpu_only}, margin: {yardsticks: [linear]}}")
    (networks / networks.cells()["path"][0]).unlink()
    networks.run(TABLE, *PROFILE, *arguments, "--retries", "0", cores=None, fails=True)
    [on_card], [on_cpu] = submissions(slurm, "train"), submissions(slurm, "train_cpu")
    assert option in on_card.partition("--wrap")[0] and not re.search("--gpus|--gres", on_cpu.partition("--wrap")[0])
    assert re.search(
        r"given a GPU, but TensorFlow sees none on \S+ \(CUDA_VISIBLE_DEVICES=\d\)", training_logs(networks)
    )
    assert len(networks.files()) == 5 + 6


def test_the_smoke_run_survives_a_cancelled_job_and_equals_a_local_run(slurm, smoke, tmp_path):
    cluster = smoke.create(tmp_path / "project")
    on_slurm(cluster, slurm)
    run = cluster.start(*PROFILE, config="config/smoke.yaml", cores=None, start_new_session=True)
    try:
        early = wait_for(lambda: cluster.files("results/smoke/margin/cells/**/gamma*.json"), seconds=400)
        queue = subprocess.check_output([slurm / "bin/squeue", "--noheader", "--format", "%i %k"], text=True)
        subprocess.run([slurm / "bin/scancel", *re.findall(r"(\d+) rule_train", queue)], check=True)
        finish(run)
    finally:
        run.kill()

    *earlier, second = submissions(slurm, "train_cpu")
    [first] = [line for line in earlier if re.search(r"--comment \S+", second)[0] + " " in line]
    assert "--gpus" not in first
    assert request(second, "--mem") > request(first, "--mem")
    assert request(second, "-t") > request(first, "-t")
    assert early.items() <= cluster.files().items()
    assert cluster.numbers() == smoke.numbers()
    for rates in smoke.folder.glob("results/smoke/*/rates.csv"):
        assert (cluster / rates.relative_to(smoke.folder)).read_text() == rates.read_text()


def test_a_job_that_is_handed_a_card_which_it_would_not_use_fails(slurm, networks):
    on_slurm(networks, slurm)
    networks.env["SBATCH_GRES"] = "gpu:1"
    (networks / networks.cells()["path"][0]).unlink()
    networks.run(TABLE, *PROFILE, "--retries", "0", cores=None, fails=True)
    assert "SLURM gave this job a GPU, but it would train on the CPU" in training_logs(networks)


def preempt(slurm):
    subprocess.run(
        [slurm / "bin/sbatch", "-p", "urgent", "--exclusive", "-o", "/dev/null", "--wrap", "true"], check=True
    )


def cancel_and_forget(slurm):
    """Without --states=all, squeue lists no job that has ended, as it does once MinJobAge has passed."""
    shim = slurm / "bin/squeue"
    forgetful = slurm / "forgetful"
    forgetful.write_text(shim.read_text().replace('"$@"', '"$@" --states=PENDING,RUNNING,COMPLETING'))
    forgetful.chmod(0o755)
    forgetful.replace(shim)
    subprocess.run([slurm / "bin/scancel", "--user", "root"], check=True)


@pytest.mark.parametrize("lose", [preempt, cancel_and_forget])
def test_a_lost_job_is_run_again(slurm, trained, lose):
    on_slurm(trained, slurm)
    numbers = trained.numbers()
    (trained / trained.cells()["path"][0]).unlink()
    run = trained.start(TABLE, *PROFILE, cores=None, start_new_session=True)
    try:
        wait_for(lambda: "RUNNING" in states(slurm))
        lose(slurm)
        finish(run)
    finally:
        run.kill()
    assert len(submissions(slurm, "train_cpu")) == 2 and trained.numbers() == numbers
    assert ("PREEMPTED" in states(slurm)) == (lose is preempt)


def test_a_job_saves_its_work_before_its_time_is_up(slurm, trained):
    on_slurm(trained, slurm)
    trained.configure(ENDLESS)
    trained.configure("resources: {device: cpu, max_runtime_minutes: 1}")
    trained.run(TABLE, *PROFILE, "--retries", "0", cores=None, fails=True)
    assert "time is nearly up" in training_logs(trained)
    assert states(slurm) == ["FAILED"] and trained.files(CHECKPOINTS)


def test_sigterm_to_snakemake_cancels_its_jobs(slurm, trained):
    on_slurm(trained, slurm)
    trained.configure(ENDLESS)
    run = trained.start(TABLE, *PROFILE, cores=None, start_new_session=True)
    try:
        wait_for(lambda: is_training(trained))
        run.terminate()
        finish(run, fails=True)
    finally:
        run.kill()
    wait_for(lambda: states(slurm) == ["CANCELLED"])
    assert trained.files(CHECKPOINTS)


def test_the_config_of_the_curve_command_runs_on_the_cluster_and_reuses_its_cells(slurm, answered):
    on_slurm(answered, slurm)
    folder = shutil.move(answered / "results/penguins", answered / "results/moved")
    expected = answered.numbers()
    for path in folder.glob("curve/cells/*/*/*_n20_seed9.json"):
        path.unlink()
    shutil.rmtree(next(folder.glob("curve/data/*/*/seed9")))
    kept = answered.files()
    answered.run(*PROFILE, config=folder / "config.yaml", cores=None)
    assert submissions(slurm, "learn") and not re.search("--gpus|--gres", (slurm / "sbatch.log").read_text())
    assert kept.items() < answered.files().items() and answered.numbers() == expected


def test_a_job_that_waits_on_a_hidden_partition_is_not_taken_for_lost(slurm, trained):
    """SLURM hides nothing from root, so its commands run as another user."""
    on_slurm(trained, slurm)
    slurm.chmod(0o755)
    as_nobody = "exec setpriv --reuid=nobody --regid=nogroup --clear-groups "
    for shim in (slurm / "bin").iterdir():
        text = shim.read_text().replace("exec ", as_nobody)
        shim.write_text(text.replace("\n", f'\necho "$*" >>{shim}.calls\n', 1))
    (trained / trained.cells()["path"][0]).unlink()
    trained.edit("profiles/slurm/config.yaml", "slurm_partition: null", "slurm_partition: hidden")
    run = trained.start(TABLE, *PROFILE, cores=None, start_new_session=True)
    try:
        calls = slurm / "bin/squeue.calls"
        wait_for(lambda: run.poll() is not None or (calls.exists() and calls.read_text().count("--name") >= 2))
        assert states(slurm) == [] and run.poll() is None
        run.terminate()
        output = finish(run, fails=True)
    finally:
        run.kill()
    assert len(submissions(slurm, "train_cpu")) == 1 and "Missing" not in output and "Waiting at most" not in output


def test_each_cell_gets_its_own_job_with_its_wildcards_in_the_queue(slurm, stored):
    on_slurm(stored, slurm)
    numbers = stored.numbers()
    stored.configure("resources: {job_minutes: 0}")
    for path in stored.cells().query("n == 200")["path"]:
        (stored / path).unlink()
    shutil.rmtree(next(stored.folder.glob("results/margin/data/*/*/seed1")))
    stored.run(TABLE, *PROFILE, cores=None)
    comments = sorted(re.search(r"--comment (\S+)", line)[1] for line in submissions(slurm, "train_cell"))
    assert [re.sub("_[0-9a-f]{10}_", "_", comment) for comment in comments] == [
        f"rule_train_cell_wildcards_ring_5_200_{seed}" for seed in (0, 1)
    ]
    assert stored.numbers() == numbers
