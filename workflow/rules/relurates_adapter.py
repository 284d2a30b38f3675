"""All that this workflow takes from Snakemake beyond its documented means. See tests/workflow/test_snakemake.py."""

import atexit
import gc
import logging
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import joblib
import relurates_cluster
from snakemake.common import NOTHING_TO_BE_DONE_MSG
from snakemake.io import IOFile
from snakemake.logging import logger
from snakemake.settings.enums import RerunTrigger
from snakemake.utils import available_cpu_count
from snakemake_interface_logger_plugins.common import LogEvent

RULES = Path(__file__).resolve().parent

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
            if event == LogEvent.RUN_INFO and not record.stats["total"]:  # up to a stage that is done
                record.msg = NOTHING_TO_BE_DONE_MSG
                record.event = None
            elif event == LogEvent.RUN_INFO:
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

    def own_rules(self) -> list[Any]:
        return [rule for rule in self.workflow.rules if Path(str(rule.basedir)).resolve() == RULES]

    def request_cards(self, studies: dict[str, str], uses_card: Callable[[str, Any], bool]) -> None:
        """Call this once the rules are read. `studies` has that of each rule whose jobs may use a card."""
        uses = {self.rule(name): partial(uses_card, study) for name, study in studies.items()}
        for rule in self.own_rules():
            if "relurates_cards" not in rule.resources:
                if rule is self.rule("train"):
                    self.wants_card = relurates_cluster.wants_card(rule)
                relurates_cluster.request_card(rule, uses.get(rule, lambda wildcards: False))
                rule.resources["relurates_cards"] = None  # a module's files are read more than once

    def stop_at_stages(self, stages: dict[str, tuple[list[str], str]]) -> None:
        """A rule with wildcards can be no target. So read `snakemake proxy` as `snakemake --until proxy`."""
        prepare_dag = self.workflow._prepare_dag  # the first call at which the targets are known

        def with_other_targets(*arguments: Any, **keywords: Any) -> None:
            self.replace_targets(stages)
            prepare_dag(*arguments, **keywords)

        self.workflow._prepare_dag = with_other_targets

    def replace_targets(self, stages: dict[str, tuple[list[str], str]]) -> None:
        asked = self.workflow.dag_settings
        own_names = {rule.name: name for name in stages if (rule := self.rule(name))}
        named = own_names.keys() & set(asked.targets)
        if named and named != set(asked.targets):
            words = " ".join(sorted(named))
            sys.exit(f"Error: ask for `{words}` without other targets, or for those with `--until {words}`.")
        last = named | (own_names.keys() & set(asked.until))
        rules = [self.rule(name) for stage in last for name in stages[own_names[stage]][0]]
        asked.until = {*asked.until, *(rule.name for rule in rules if rule)}
        if named:
            asked.targets = {self.modifier.modify_rulename(stages[own_names[stage]][1]) for stage in named}
            asked.forcerun = {*asked.forcerun, *(named if asked.forcetargets else ())}
            asked.forcetargets = False

    def pass_sigterm_on(self) -> None:
        relurates_cluster.pass_sigterm_on(self.cancels_on_sigterm)

    @property
    def only_touches(self) -> bool:
        return self.workflow.touch and not self.is_module

    def cancels_on_sigterm(self) -> bool:
        return self.is_planner and self.workflow.non_local_exec and not self.is_module

    @property
    def on_cluster(self) -> bool:
        workflow = self.workflow
        # In a dry run, the only trace of a cluster's executor is that Snakemake would have used threads for it.
        is_dry = workflow.dryrun and workflow.execution_settings.use_threads
        return bool(workflow.non_local_exec or workflow.remote_exec or is_dry)

    def prepare(self) -> None:
        """What has to wait until the rules are read, when the executor is known."""
        if self.executes and self.workflow.executor_plugin.name == "slurm":
            relurates_cluster.notice_lost_jobs()
        if not self.is_planner:
            return
        self.distrust_unrecorded()
        if not self.is_module:
            self.workflow.dag_settings.rerun_triggers = {*self.workflow.rerun_triggers, RerunTrigger.PARAMS}
            if not self.on_cluster and (self.workflow.resource_settings.cores or 0) > joblib.cpu_count():
                self.workflow.register_resource("_cores", joblib.cpu_count())  # more jobs would only take memory

    def force(self, path: str) -> None:
        """Run the job that makes this file, although the file exists."""
        self.workflow.dag.forcefiles.add(path)

    def distrust_unrecorded(self) -> None:
        """Snakemake takes a table or figure for good if it has no record of its params, or if it has been replaced."""
        steps = [rule for rule in self.own_rules() if rule.params and not rule.has_wildcards()]
        for path in [path for rule in steps for path in rule.output if Path(path).exists()]:
            record = self.workflow.persistence.metadata(path)
            if not (record and record.endtime == Path(path).stat().st_mtime):
                self.force(path)

    def earlier_receipts(self, output: str) -> list[str]:
        """Without this workflow's profile, Snakemake runs a job again if its inputs are not the same files."""
        record = self.workflow.persistence.metadata(IOFile(output))
        earlier = (record and record.input) or []
        return [path for path in earlier if path.endswith(".done.json") and Path(path).exists()]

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
        limits = workflow.resource_settings
        jobs = [limits.nodes] if self.on_cluster else [limits.nodes, limits.cores]
        return {
            "targets": in_own_names(asked.targets),
            "forced": in_own_names({*asked.forcerun, *(asked.targets if asked.forcetargets else [])}),
            "forces_all": asked.forceall,
            "wants_card": self.wants_card,
            "on_cluster": self.on_cluster,
            "jobs": min(filter(None, jobs), default=1),
            "latency_seconds": execution.latency_wait if execution else 0,
            "executes": self.executes,
        }
