"""What the workflow assumes of its system and of its libraries."""

import asyncio
import runpy
import subprocess
import sys
import tomllib
from types import SimpleNamespace

import snakemake_executor_plugin_slurm as plugin
from packaging.requirements import Requirement
from packaging.version import Version
from pandas.compat._optional import VERSIONS
from project import ROOT


def test_a_system_without_posix_locks_is_told_which_are_supported():
    code = "import sys; sys.modules['fcntl'] = None; from relurates.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "curve", "--help"], capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("relurates runs on Linux and macOS")


def test_the_readers_that_pandas_calls_are_required_in_versions_that_it_accepts():
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    required = {requirement.name: requirement.specifier for requirement in map(Requirement, dependencies)}
    for name in ("openpyxl", "pyarrow"):
        [least] = required[name]
        assert Version(least.version) >= Version(VERSIONS[name])


def test_the_first_check_of_jobs_may_come_before_the_slurm_executor_is_set_up(monkeypatch):
    for owner, name in ((plugin, "query_job_status"), (plugin.Executor, "check_active_jobs")):
        monkeypatch.setattr(owner, name, getattr(owner, name))  # so that the patch is undone
    runpy.run_path(ROOT / "workflow/rules/relurates_cluster.py")["notice_lost_jobs"]()
    executor = object.__new__(plugin.Executor)
    executor.workflow = SimpleNamespace(executor_settings=None)
    executor.logger = SimpleNamespace(debug=print)

    async def check():
        return [job async for job in executor.check_active_jobs([])]

    assert asyncio.run(check()) == []
