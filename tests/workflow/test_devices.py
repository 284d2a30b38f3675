"""Which jobs ask for a GPU, by a dry run for a cluster. tests/cluster holds the requests against a real SLURM."""

import re

import pytest
import yaml
from project import STORED

# The wide network is faster on a card, and the narrow one and the yardstick are not.
MIXED = """
margin:
  variants: {default: {learner: null}}
  yardsticks: [linear]
  problems: {ring: {gammas: [0.1, 5], sizes: [1500], seeds: 1}}
"""
CARD_KEYS = ("gpu", "gpu_model", "gres", "slurm_extra")


@pytest.fixture(autouse=True)
def mixed(project):
    project.configure(STORED)
    project.configure(MIXED)


def requests(project, profile_keys, *arguments):
    """For each rule with jobs, its resources that bear on cards."""
    profile = yaml.safe_load((project / "profiles/slurm/config.yaml").read_text())
    for key, values in yaml.safe_load(profile_keys).items():
        profile[key] = profile.get(key, {}) | values
    (project / "profiles/slurm/config.yaml").write_text(yaml.safe_dump(profile))
    (project / "Shown").write_text(
        'include: "Snakefile"\n'
        'for name in ("pool", "train", "train_cpu"):\n'
        '    workflow.get_rule(name).message = "{rule} asks for {resources!r}"\n'
        "type(workflow.get_rule('pool').expand_resources.__func__.__globals__['ResourceList']()).__repr__ = "
        "lambda resources: str(dict(resources.items()))\n"
    )
    options = ["--snakefile", "Shown", "--dry-run", "--profile", "profiles/slurm", *arguments]
    jobs = re.findall(r"(\w+) asks for (\{.*\})", project.run("margin", *options, cores=None))
    return {
        rule: {key: value for key, value in yaml.safe_load(text).items() if key in CARD_KEYS} for rule, text in jobs
    }


@pytest.mark.parametrize(
    ("profile", "arguments", "asked"),
    [
        ("{}", [], {"gpu": 1}),
        ("{}", ["--set-resources", "train:mem_mb=9000"], {"gpu": 1}),
        ("set-resources: {train: {gpu: '1'}}", [], {"gpu": 1}),
        ("set-resources: {train: {gpu: 1}}", ["--set-resources", "fit:mem_mb=9000"], {"gpu": 1}),
        ("set-resources: {train: {gres: 'gpu:1'}}", [], {"gres": "gpu:1"}),
        ("set-resources: {train: {gpu_model: a100}}", [], {"gpu": 1, "gpu_model": "a100"}),
        ("default-resources: {gpu: 1}", [], {"gpu": 1}),
        ("default-resources: {gres: 'gpu:a100:1'}", [], {"gres": "gpu:a100:1"}),
        ("default-resources: {slurm_extra: \"'--gpus-per-node=1'\"}", [], {"slurm_extra": "--gpus-per-node=1"}),
    ],
)
def test_only_the_jobs_that_use_a_card_ask_for_one(project, profile, arguments, asked):
    assert requests(project, profile, *arguments) == {"pool": {}, "train": asked, "train_cpu": {}}


@pytest.mark.parametrize(("device", "profile"), [("cpu", "{train: {gres: 'gpu:1'}}"), ("null", "{train: {gpu: 0}}")])
def test_a_cluster_without_cards(project, device, profile):
    project.configure(f"resources: {{device: {device}}}")
    assert requests(project, f"set-resources: {profile}") == {"pool": {}, "train": {}}


def test_other_options_of_sbatch_stay(project):
    asked = requests(project, "default-resources: {slurm_extra: \"'--nice=5 -G 1'\"}")
    assert asked["train"] == {"slurm_extra": "--nice=5 -G 1"} and asked["train_cpu"] == {"slurm_extra": "--nice=5"}


def test_a_workstation_leaves_its_card_alone(project):
    assert "GPU-hours" not in project.run("plan")


@pytest.mark.parametrize("arguments", [["--set-resources", "train:gpu=1"], ["--config", "resources={device: gpu}"]])
def test_a_workstation_uses_its_card_when_told_to(project, arguments):
    assert re.search(r"1 job of about \S+ GPU-hours and \d jobs? of about \S+ core", project.run("plan", *arguments))
