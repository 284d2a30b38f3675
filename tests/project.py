"""Run the workflow as a user does, in a copy of the repository."""

import ast
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from functools import cache
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import warm
import yaml
from snakemake.utils import update_config

from relurates.base import fingerprint
from relurates.run.config import load_config
from relurates.run.config_files import over_default
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.sweep.store import is_finished

ROOT = Path(__file__).parents[1]
TABLE = "results/margin/cells.csv"
# Six cells that need no TensorFlow, whose import would take most of a test's time.
TINY = """
studies: [margin]
margin:
  run: [ball]
  yardsticks: []
  variants: {default: {learner: {kind: neighbours}}}
  training: {learning_rate: 1.0e-2, max_epochs: 30}
  problems:
    ball: {kind: sphere, dim: 3, gammas: [5], sizes: [150, 200, 300], seeds: 2,
           train_pool: 4000, test_pool: 4000, test_size: 1000, risk_points: 2000}
"""
# The same with narrow networks.
NETWORK = "margin: {variants: {default: {learner: null}}}"
# The same on a problem whose data is prepared by rules. A sphere's is drawn on use.
STORED = """
margin:
  run: [ring]
  problems:
    ring: {kind: custom, path: examples/ring.py, dim: 2, gammas: [5], sizes: [150, 200, 300], seeds: 2,
           train_pool: 4000, test_pool: 4000, test_size: 1000}
"""
# One cell that would train for hours, and has no checkpoint due.
ENDLESS = """
resources: {checkpoint_minutes: 1000}
margin:
  variants: {default: {learner: null}}
  training: {learning_rate: 1.0e-9, max_epochs: 2000000000, patience: 2000000000}
  problems: {ball: {seeds: 1, sizes: 150}}
"""
CHECKPOINTS = "results/margin/cells/*/*.checkpoints/gamma*.npz"


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.launcher = []
        self.env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
        self.env.pop("TF_CPP_MIN_LOG_LEVEL", None)  # importing TensorFlow into the tests sets it

    @classmethod
    def create(cls, folder):
        for name in ("config", "envs", "examples", "profiles", "resources", "src", "workflow"):
            shutil.copytree(ROOT / name, folder / name)
        shutil.copy(ROOT / "Snakefile", folder)
        (folder / "test.yaml").write_text(TINY)
        return cls(folder)

    def copy(self, folder):
        return Project(shutil.copytree(self.folder, folder))

    def __truediv__(self, path):
        return self.folder / path

    def configure(self, text):
        config = yaml.safe_load((self / "test.yaml").read_text())
        update_config(config, yaml.safe_load(text))
        (self / "test.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    def edit(self, path, old, new):
        text = (self / path).read_text()
        assert old in text
        (self / path).write_text(text.replace(old, new))

    def append(self, module, code):
        """Edit a module of the package as a researcher would, without relying on its present text."""
        with (self / "src/relurates" / module).open("a") as file:
            file.write(f"\n{code}\n")

    def insert(self, module, definition, code):
        """Make `code` the last statement of a class, or the first of a function."""
        path = self / "src/relurates" / module
        tree = ast.parse(path.read_text())
        [node] = [
            node for node in ast.walk(tree) if getattr(node, "name", None) == definition and hasattr(node, "body")
        ]
        position = len(node.body) if isinstance(node, ast.ClassDef) else 0
        node.body[position:position] = ast.parse(code).body
        path.write_text(ast.unparse(tree))

    def start(self, *arguments, config="test.yaml", cores=8, verbose=True, **options):
        command = [*self.launcher, "snakemake", *command_line(arguments, config, cores, verbose)]
        console = tempfile.TemporaryFile("w+")  # noqa: SIM115 (a pipe would fill while a test waits for the run)
        process = subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=console, stderr=console, **options)
        process.console = console
        return process

    def run(self, *arguments, fails=False, config="test.yaml", cores=8, verbose=True, **options):
        if options or self.launcher or "PYTHONPATH" in self.env:  # these take a process that starts afresh
            return finish(self.start(*arguments, config=config, cores=cores, verbose=verbose, **options), fails)
        status, output = warm.snakemake(command_line(arguments, config, cores, verbose), self.folder, self.env)
        assert status is not None and bool(status) == fails, output
        return output

    def planned(self, *arguments, **options):
        """How many jobs of each rule a dry run lists, and how many cells those train."""
        output = self.run(*arguments, "--dry-run", **options)
        jobs = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.M) if rule != "total"}
        batches = re.findall(r"(?:Training|Fitting) (?:(\d+) cells|\S+ .*seed=?\d)", output)
        return jobs, sum(int(count or 1) for count in batches)

    def pending(self, study="margin", config="test.yaml"):
        """The paths of the cells that a run would compute, by the copy's files and code. This starts no process."""
        own_code = patch.multiple(
            fingerprint,
            PACKAGE=self / "src/relurates",
            read_module=cache(fingerprint.read_module.__wrapped__),
            is_own_module=cache(fingerprint.is_own_module.__wrapped__),
        )
        with chdir(self.folder), own_code:
            settings = load_config(over_default(yaml.safe_load((self / config).read_text())))
            run = Run(settings, Request, studies=[study])
            return {cell.path for cell in run.cells[study] if not is_finished(cell, run.machine())}

    def cells(self, path=TABLE):
        return pd.read_csv(self / path)

    def files(self, pattern="results/**/cells/**/[!.]*.json"):
        """Each result file's bytes and time."""
        paths = filter(Path.is_file, self.folder.glob(pattern))
        return {str(p.relative_to(self.folder)): (p.read_bytes(), p.stat().st_mtime_ns) for p in paths}

    def numbers(self):
        """Each cell's result, without its running time."""
        return {path: json.loads(text)["result"] | {"seconds": 0} for path, (text, _) in self.files().items()}


def command_line(arguments, config, cores, verbose):
    words = [*arguments, "--verbose"] if verbose and "--dry-run" not in arguments else [*arguments]
    words += ["--configfile", config] if config else []
    return words + (["--cores", str(cores)] if cores else [])


def finish(process, fails=False):
    output = process.communicate(timeout=600)[0]
    if output is None:
        with process.console as console:
            console.seek(0)
            output = console.read()
    assert bool(process.returncode) == fails, output
    return output


def start_curve(project, *arguments):
    """`relurates curve`, in a process group of its own as in a terminal."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    return subprocess.Popen(["relurates", "curve", *arguments], cwd=project.folder, env=project.env, **options)


def curve(project, *arguments, fails=False):
    return finish(start_curve(project, *arguments), fails)


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.02)
    return found


def training_logs(project):
    return "".join(path.read_text() for path in project.folder.glob("results/logs/margin/train-*.log"))


def is_training(project):
    """Whether a job has compiled its program and finished no cell."""
    logs = [path.read_text() for path in project.folder.glob("results/logs/margin/train-*.log")]
    return any("compiled or found" in log and "seed=" not in log for log in logs)


def most_at_once(console):
    """How many jobs that take a core a run had going together."""
    running = set()
    most = 0
    for line in console.splitlines():
        if started := re.match(r"Job (\d+): (?!Packing)", line):
            running.add(started[1])
        if finished := re.match(r"Finished jobid: (\d+)", line):
            running.discard(finished[1])
        most = max(most, len(running))
    return most


def changed(before, after):
    return {path for path in after if before.get(path) != after[path]}
