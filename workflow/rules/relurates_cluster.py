"""Where this workflow mends how Snakemake and its SLURM plugin treat jobs. See tests/cluster/test_slurm.py."""

import re
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import psutil
from snakemake.resources import Resource
from snakemake.scheduling.job_scheduler import JobScheduler

# The endings of the names under which Snakemake runs this workflow's scripts.
SCRIPTS = tuple(f".{script.name}" for script in Path(__file__).parents[1].glob("scripts/*.py"))
# The resources through which the plugin allocates a card, and for those that are text, the part that does.
CARD_PATTERNS = {
    "gpu": r"^(?!['\"]?0['\"]?$).+",
    "gpu_model": r".+",
    "gres": r"\bgpu\b[^,]*,?",
    "slurm_extra": r"(?<![\w-])(-G|--gpus[\w-]*|--gres[= ](?=gpu))[= ]?[\w:.]+",
}


def text_of(resource: Resource) -> str:
    """A resource that is given as text is an expression, which has no value outside a job."""
    return "" if resource.raw is None else str(resource.raw)


def card_requests(rule: Any) -> list[str]:
    """The resources by which a profile or the command line asks for a card for this rule."""
    given = {name: resource for name, resource in rule.resources.items() if name in CARD_PATTERNS}
    return [name for name, resource in given.items() if re.search(CARD_PATTERNS[name], text_of(resource))]


def wants_card(rule: Any) -> bool | None:
    """False for `gpu: 0`, and None if nothing is said."""
    if card_requests(rule):
        return True
    return False if "gpu" in rule.resources and text_of(rule.resources["gpu"]) else None


def request_card(rule: Any, uses_card: Callable[[Any], bool]) -> None:
    """Make the jobs for whose wildcards `uses_card` holds ask for a card, and no others.

    They ask in the user's own words, or else for `gpu: 1`.
    """
    requests = card_requests(rule)
    for name in requests:
        rule.resources[name] = only_where(uses_card, rule.resources[name])
    if "gpu" not in requests:
        count = 1 if requests in ([], ["gpu_model"]) else None
        rule.resources["gpu"] = lambda wildcards: count if uses_card(wildcards) else None


def only_where(uses_card: Callable[[Any], bool], resource: Resource) -> Callable[..., Any]:
    def evaluate(wildcards: Any, input: Any, attempt: int, threads: int, rulename: str, async_run: Any) -> Any:
        context = {"input": input, "attempt": attempt, "threads": threads, "rulename": rulename, "async_run": async_run}
        value = resource.evaluate(wildcards, **context).value
        if uses_card(wildcards):
            # On a node, the plugin refuses a count that is given as text.
            return int(str(value).strip("'\"")) if resource.name == "gpu" else value
        return re.sub(CARD_PATTERNS[resource.name], "", str(value)).strip(" ,") or None

    return evaluate


@cache
def pass_sigterm_on(is_stop_final: Callable[[], bool]) -> None:
    """On SIGTERM Snakemake waits for its jobs, and tells them nothing. On a node it is all that SLURM signals.

    If `is_stop_final`, the signal also cancels the jobs on a cluster, as Ctrl-C does.
    """
    wait_for_jobs = JobScheduler.exit_gracefully

    def stop_jobs(scheduler: JobScheduler, *arguments: Any) -> None:
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                if "".join(process.cmdline()[-1:]).endswith(SCRIPTS):
                    process.send_signal(signal.SIGTERM)
        if is_stop_final():
            raise KeyboardInterrupt
        wait_for_jobs(scheduler, *arguments)

    JobScheduler.exit_gracefully = stop_jobs


@cache
def notice_lost_jobs() -> None:
    """The plugin waits for ever for a job that was pre-empted and not requeued, or that `squeue` has forgotten."""
    import snakemake_executor_plugin_slurm as plugin

    query = plugin.query_job_status
    check = plugin.Executor.check_active_jobs
    submitted: list[str] = []
    preempted: set[str] = set()
    preempted_before: set[str] = set()

    async def check_active_jobs(executor: Any, active_jobs: list[Any]) -> AsyncIterator[Any]:
        # The first check can come before the executor has its attributes, but not with a job.
        # And squeue does not list the jobs of other clusters at all.
        submitted[:] = [job.external_jobid for job in active_jobs if not executor._submitted_job_clusters]
        preempted_before.clear()
        preempted_before.update(preempted)
        preempted.clear()
        async for job in check(executor, active_jobs):
            yield job

    async def query_job_status(command: str, logger: Any) -> tuple[dict[str, str] | None, float | None]:
        is_squeue = command.startswith("squeue")
        # Without --all, squeue keeps even a user's own jobs on a hidden partition from them.
        states, seconds = await query(f"{command} --all" if is_squeue else command, logger)
        if states is None:
            return states, seconds
        preempted.update(job for job, state in states.items() if state == "PREEMPTED")
        # A job that SLURM requeues is pending again by the next check.
        states |= dict.fromkeys(preempted & preempted_before, "FAILED")
        # For UNKNOWN, Snakemake goes by whether the job's outputs are there.
        forgotten = dict.fromkeys(submitted, "UNKNOWN") if is_squeue else {}
        return forgotten | states, seconds

    plugin.Executor.check_active_jobs = check_active_jobs
    plugin.query_job_status = query_job_status
