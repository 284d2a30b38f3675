# The run that the config describes, and the functions through which the rules ask it.

import runpy
import sys
from contextlib import contextmanager
from pathlib import Path

import joblib

import relurates_adapter

ROOT = Path(relurates_adapter.__file__).parents[2]
if (ROOT / "src").is_dir() and "relurates" not in sys.modules:
    # In a clone, run the clone's code, whichever copy is installed.
    runpy.run_path(ROOT / "workflow" / "scripts" / "load_package.py")["load_package"](ROOT / "src" / "relurates")

from relurates.base.system import check_system

check_system()

from relurates.base.errors import InputError
from relurates.report.texts import CAPTIONS
from relurates.run.progress import Progress
from relurates.run import config_files
from relurates.run.cell_jobs import CellJobs
from relurates.run.config import load_config
from relurates.run.data_jobs import DataJobs
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.run.step_jobs import StepJobs
from relurates.sweep.machine import Machine


@contextmanager
def plain_errors(heading="Error: "):
    """Snakemake would wrap any other exception in a report about this file."""
    try:
        yield
    except InputError as error:
        sys.exit(f"{heading}{error}")


def read_config():
    """The main workflow has read its config files. A module's `config` is laid over the default one here."""
    if engine.changes_paths():
        raise InputError("a `module` statement cannot give relurates a prefix. Set `results` in its config instead.")
    values = config_files.with_own_folder(config, workflow.configfiles)
    if not engine.is_module:
        for path in workflow.configfiles:
            config_files.check_keys(Path(path))
        return load_config(values)
    return config_files.over_default(values)


def start_run(engine, settings):
    def read_request():
        if engine.only_touches:
            raise InputError(
                "--touch would pass old results off as new ones. relurates goes by the contents of files and not by "
                "their times, so run it without --touch: what is still valid is not computed again."
            )
        engine.mend_slurm_executor()
        return Request(**engine.request(run.rule_names()))

    run = Run(settings, read_request, engine.is_planner, engine.locked_files() if settings.partial else [])
    data_jobs = DataJobs(run)
    cell_jobs = CellJobs(run, data_jobs)
    engine.pass_sigterm_on()
    return engine, run, data_jobs, cell_jobs, StepJobs(run, cell_jobs)


engine = relurates_adapter.Engine(workflow)
with plain_errors("Error in the config:\n"):
    for path in [] if engine.is_module else config_files.base_files(config):

        configfile: path

    SETTINGS = read_config()
    engine, RUN, DATA_JOBS, CELL_JOBS, STEP_JOBS = engine.once(repr(SETTINGS), lambda: start_run(engine, SETTINGS))


OUTPUT = RUN.folder
LOGS = f"{OUTPUT}/logs"
ENV = str(ROOT / "envs" / "relurates.yaml")
PROGRESS = Progress(lambda: running_sweeps())

if not engine.is_module:
    engine.use_all_cores_by_default()
    engine.show_progress(PROGRESS)
    engine.end_promptly()
# Start no more jobs than this machine has cores, memory and GPUs for, whatever --cores says.
workflow.register_resource("relurates_cores", joblib.cpu_count())
workflow.register_resource("relurates_mb", Machine.local(SETTINGS.resources, 1).memory // 10**6)
workflow.register_resource("relurates_gpus", 1)


wildcard_constraints:
    study="|".join(RUN.studies),
    problem="[^/]+",
    version="[0-9a-f]+",
    seeds=r"\d+-\d+(-again)?",
    # The files of earlier runs are no job's output.
    run=RUN.name or r"[\d-]+",
    batch=rf"{RUN.name}-\d+" if RUN.name else r"[\d-]+",


def asking(function, *arguments):
    """A function of a job's wildcards, for `input` or `params`."""

    def answer(wildcards):
        with plain_errors():
            RUN.begin()
            return function(*arguments, **dict(wildcards.items()))

    return answer


def local_share(megabytes=None):
    """The resources by which a job takes its share of this machine. On a cluster it takes none."""

    def here(amount):
        return 0 if RUN.request.on_cluster else amount

    resources = {"relurates_cores": lambda w: here(1)}
    if megabytes:
        resources["mem_mb"] = megabytes
        resources["relurates_mb"] = lambda w, attempt: here(megabytes(w, attempt))
    return resources


def stage_resources(stage):
    def megabytes(wildcards, attempt):
        return attempt * DATA_JOBS.source(**dict(wildcards.items())).preparation_megabytes

    def minutes(wildcards, attempt):
        return DATA_JOBS.minutes(stage, attempt, **dict(wildcards.items()))

    if stage == "filter":
        return local_share()
    return local_share(megabytes) | {"runtime": minutes}


def batch_of(study, wildcards):
    return CELL_JOBS.batch(study.name, **dict(wildcards.items()))


def batch_resources(study):
    return local_share(lambda w, attempt: batch_of(study, w).memory_request(attempt)) | {
        "runtime": lambda w, attempt: batch_of(study, w).runtime_request(attempt),
        "relurates_gpus": lambda w: int(batch_of(study, w).machine.gpu and not RUN.request.on_cluster),
    }


def uses_card(rule_name, wildcards):
    for study in RUN.studies.values():
        if study.uses_gpu and rule_name in (study.cell_rule, study.single_cell_rule):
            return batch_of(study, wildcards).machine.gpu
    return False


def cell_rules(study):
    """Cells are computed in batches, or alone if one is asked for by its path."""
    name = study.cell_rule
    logs = f"{LOGS}/{study.name}"
    batch = f"{OUTPUT}/{study.name}/batches/{{batch}}"
    description = f"Compute a batch of unfinished {study.name} cells in one process."
    yield name, description, f"{batch}.done.json", f"{logs}/{name}-{{batch}}.log"
    if study.uses_gpu:
        description = f"Compute a batch of {study.name} cells that are faster on a CPU, while `{name}` has a GPU."
        yield study.cpu_rule, description, f"{batch}.cpu.done.json", f"{logs}/{name}-{{batch}}.log"
    cell = f"{SETTINGS.results}/{study.name}/cells/{{cell}}.json"
    yield study.single_cell_rule, f"Compute one {study.name} cell.", cell, f"{logs}/cells/{{cell}}.log"


def cell_inputs(study, batch="", cell=""):
    """Data that is made again leaves a single cell as it is."""
    inputs = CELL_JOBS.inputs(study, batch, cell)
    return inputs if batch else ancient(inputs)


def step_inputs(name):
    if STEP_JOBS.must_run(name):
        engine.force(name)
    return STEP_JOBS.inputs(name)


def step_outputs(step):
    """Those with a caption go into Snakemake's own report."""
    outputs = []
    for output, path in zip(step.makes, RUN.outputs([step])):
        if output.caption:
            labels = {"figure": Path(path).stem} if path.endswith(".png") else {"table": Path(path).name}
            caption = str(CAPTIONS / f"{output.caption}.rst")
            path = report(path, caption, category=step.study, subcategory=output.section, labels=labels)
        outputs.append(path)
    return outputs


def running_sweeps():
    rules = engine.rules_to_run()
    batch_rules = {name: (study.cell_rule, study.cpu_rule) for name, study in RUN.studies.items()}
    return [CELL_JOBS.sweep(name) for name, own in batch_rules.items() if rules & set(map(engine.rule, own))]


def closing_lines():
    from relurates.run.summary import closing_summary

    PROGRESS.end()
    return closing_summary(RUN.studies.values(), OUTPUT, engine.built_files())
