"""All that this workflow takes from Snakemake beyond its documented means. See tests/workflow/test_snakemake.py."""

import atexit
import gc
import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import relurates_cluster
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.logging import logger
from snakemake.utils import available_cpu_count
from snakemake_interface_logger_plugins.common import LogEvent

_made: dict[tuple[int, str], Any] = {}


class Engine:
    """Snakemake's `workflow`, as seen from the file that is being read."""

    def __init__(self, workflow: Any) -> None:
        self.workflow = workflow
        self.modifier = workflow.modifier
        self.is_module = not self.modifier.is_main_snakefile()
        self.is_planner = workflow.is_main_process
        self.wants_card: bool | None = None

    def once(self, key: str, make: Callable[[], Any]) -> Any:
        """Each `use rule` reads a module's files again, and all readings must plan the same run."""
        if (id(self.workflow), key) not in _made:
            _made[id(self.workflow), key] = make()
        return _made[id(self.workflow), key]

    def changes_paths(self) -> bool:
        """Whether a `module` statement has set a prefix."""
        return self.modifier.path_modifier.replace_prefix("results/file") != "results/file"

    def use_all_cores_by_default(self) -> None:
        """A workflow's profile could say this, but would then overrule the user's profile and `-j`."""
        settings = self.workflow.resource_settings
        if settings.cores is None and settings.nodes is None:
            settings.cores = available_cpu_count()
            self.workflow.register_resource("_cores", settings.cores)

    def end_promptly(self) -> None:
        """Python would search all of Snakemake's memory for garbage as it exits."""
        atexit.register(gc.freeze)

    @property
    def executes(self) -> bool:
        """Whether this process starts jobs. That is known only once the rules are read."""
        return bool(self.workflow.executor_plugin and self.is_planner and not self.workflow.dryrun)

    def rules_to_run(self) -> set[Any]:
        return {job.rule for job in self.workflow.dag.needrun_jobs()}

    def show_progress(self, progress: Any) -> None:
        """Put a `Progress` in place of Snakemake's account of its jobs, which its log file still gets.

        `--quiet` would not do, since it hides errors and a dry run's list as well. `--verbose` keeps the account.
        """

        def is_shown(record: logging.LogRecord) -> bool:
            if not self.executes:
                return True
            event = getattr(record, "event", None)
            if event == LogEvent.RUN_INFO:
                progress.start(jobs=record.stats["total"])
                atexit.register(progress.end)
            elif event == LogEvent.PROGRESS:
                progress.count_jobs(record.done)
            if record.levelno < logging.WARNING and event != LogEvent.SHELLCMD:
                return record.msg == NOTHING_TO_BE_DONE_MSG
            progress.make_room()
            return True

        settings = self.workflow.output_settings
        if not (settings.verbose or settings.debug_dag):
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.filters.insert(0, is_shown)

    def locked_files(self) -> list[str]:
        """The files that other runs in this folder are going to write."""
        return [
            line for lock in Path(".snakemake/locks").glob("*.output.lock") for line in lock.read_text().splitlines()
        ]

    def rule(self, name: str) -> Any:
        """One of this workflow's rules, under whichever name it is used. None if it is left out."""
        name = self.modifier.avail_rulename(name) and self.modifier.modify_rulename(name)
        return self.workflow.get_rule(name) if name and self.workflow.is_rule(name) else None

    def describe(self, name: str, description: str) -> None:
        """Give a rule that a loop defines its own text for `--list-rules`."""
        if rule := self.rule(name):
            rule.docstring = description

    def request_cards(self, rule_names: list[str], uses_card: Callable[[str, Any], bool]) -> None:
        """Call this once the rules are read. `uses_card` takes a rule's name and a job's wildcards."""
        for name in rule_names:
            if (rule := self.rule(name)) and "relurates_cards" not in rule.resources:
                if name == "train":
                    self.wants_card = relurates_cluster.wants_card(rule)
                relurates_cluster.request_card(rule, partial(uses_card, name))
                rule.resources["relurates_cards"] = None  # a module's files are read more than once

    def pass_sigterm_on(self) -> None:
        relurates_cluster.pass_sigterm_on(self.cancels_on_sigterm)

    def mend_slurm_executor(self) -> None:
        """If that is the one in use, which is known only once the rules are read."""
        if self.executes and self.workflow.executor_plugin.name == "slurm":
            relurates_cluster.notice_lost_jobs()

    @property
    def only_touches(self) -> bool:
        return self.workflow.touch and not self.is_module

    def cancels_on_sigterm(self) -> bool:
        return self.is_planner and self.workflow.non_local_exec and not self.is_module

    def force(self, name: str) -> None:
        """Run a rule although its outputs exist. Snakemake would not make a missing input for it."""
        self.workflow.dag.forcerules.add(self.rule(name))

    def built_files(self) -> set[str]:
        return {str(path) for job in self.workflow.dag.jobs for path in job.output}

    def request(self, rule_names: list[str]) -> dict[str, Any]:
        """The fields of a `Request`. They are known only once the rules are read."""
        workflow = self.workflow
        rules = {name: rule for name in rule_names if (rule := self.rule(name))}
        own_names = {rule.name: name for name, rule in rules.items()}

        def in_own_names(names: set[str]) -> frozenset[str]:
            """Rules of the workflow that uses this one are dropped."""
            return frozenset(own_names.get(n, n) for n in map(str, names) if n in own_names or not workflow.is_rule(n))

        asked = workflow.dag_settings
        execution = workflow.execution_settings
        # In a dry run, the only trace of a cluster's executor is that Snakemake would have used threads for it.
        on_cluster = workflow.non_local_exec or workflow.remote_exec or (workflow.dryrun and execution.use_threads)
        limits = workflow.resource_settings
        jobs = [limits.nodes] if on_cluster else [limits.nodes, limits.cores]
        return {
            "targets": in_own_names(asked.targets),
            "forced": in_own_names({*asked.forcerun, *(asked.targets if asked.forcetargets else [])}),
            "forces_all": asked.forceall,
            "wants_card": self.wants_card,
            "on_cluster": bool(on_cluster),
            "jobs": min(filter(None, jobs), default=1),
            "latency_seconds": execution.latency_wait if execution else 0,
            "executes": self.executes,
        }
