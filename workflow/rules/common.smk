# The run that the config describes, and the functions through which the rules ask it.

import sys
from contextlib import contextmanager
from pathlib import Path

import relurates_adapter

ROOT = Path(relurates_adapter.__file__).parents[2]
if (ROOT / "src").is_dir() and "relurates" not in sys.modules:
    sys.path.insert(0, str(ROOT / "src"))  # in a clone, run the clone's code, whichever copy is installed

from relurates.base.system import check_system

check_system()

from relurates.base.digests import digest, file_digest
from relurates.base.errors import InputError
from relurates.base.files import any_is_newer
from relurates.base.fingerprint import script_fingerprint
from relurates.base.locations import PACKAGE
from relurates.curves.quantile_network import WEIGHTS
from relurates.report.texts import CAPTIONS, TEMPLATE, caption_file
from relurates.run import config_files
from relurates.run.cell_jobs import CellJobs
from relurates.run.config import load_config
from relurates.run.data_jobs import DataJobs
from relurates.run.progress import Progress
from relurates.run.request import Request
from relurates.run.run import Run
from relurates.sweep.machine import Machine


@contextmanager
def plain_errors(heading="Error: "):
    """Snakemake would wrap any other exception in a report about this file."""
    try:
        yield
    except InputError as error:
        sys.exit(f"{heading}{error}")


def config_values():
    """The main workflow has read its config files. A module's `config` is laid over the default one here."""
    if engine.changes_paths():
        raise InputError("a `module` statement cannot give relurates a prefix. Set `results` in its config instead.")
    values = config_files.with_own_folder(config, workflow.configfiles)
    if engine.is_module:
        return config_files.over_default(values)
    for path in workflow.configfiles:
        config_files.check_keys(Path(path))
    return values


def start_run(engine, values):
    """Returns the run and its jobs, and the plain values from which each script finds them again."""

    def read_request():
        if engine.only_touches:
            raise InputError(
                "--touch would pass old results off as new ones. Run without it: no cell that is still valid is "
                "computed again, whatever the times of the files."
            )
        engine.prepare()
        request = engine.request([*STAGES, *run.studies, "page", "all"])
        for_scripts["request"] = request
        return Request(**request)

    run = Run(load_config(values), read_request, engine.is_planner)
    if run.config.partial:
        run = run.as_look(engine.locked_files())
    for_scripts = {
        "values": values | {"results": str(run.config.results)},
        "folder": str(run.folder),
        "versions": run.versions,
        "clone": str(PACKAGE.parent) if PACKAGE.parent.name == "src" else None,
    }
    data_jobs = DataJobs(run)
    return engine, run, data_jobs, CellJobs(run, data_jobs), for_scripts


engine = relurates_adapter.Engine(workflow)
with plain_errors("Error in the config:\n"):
    for path in [] if engine.is_module else config_files.base_files(config):

        configfile: path

    VALUES = config_values()
    engine, RUN, DATA_JOBS, CELL_JOBS, FOR_SCRIPTS = engine.once(repr(VALUES), lambda: start_run(engine, VALUES))


config = config | {"run": FOR_SCRIPTS}
SETTINGS = RUN.config
RESULTS = SETTINGS.results  # of the cells
OUTPUT = RUN.folder  # of all else; it differs only for a look at an unfinished sweep
LOGS = f"{OUTPUT}/logs"
ENV = str(ROOT / "envs" / "relurates.yaml")
STYLE = SETTINGS.figures.model_dump()
PROGRESS = Progress(lambda: running_sweeps())

# The rules with wildcards, each with the rules whose jobs it stands for as a target, and the study that needs them.
STAGES = {stage: ([stage], "all") for stage in ("pool", "proxy", "filter")}
CARD_RULES = {}
for study in RUN.studies.values():
    cell_rules = [study.cell_rule, study.cpu_rule, study.single_cell_rule]
    STAGES |= {name: (cell_rules if name == study.cell_rule else [name], study.name) for name in cell_rules}
    if study.uses_gpu:
        CARD_RULES |= {study.cell_rule: study.name, study.single_cell_rule: study.name}

engine.pass_sigterm_on()
if not engine.is_module:
    engine.use_all_cores_by_default()
    engine.show_progress(PROGRESS)
    engine.end_promptly()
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


# Inputs. Cells and prepared data are no outputs, so these tell Snakemake when one of them has changed.


def batch_inputs(study):
    """The file that lists the batch's cells, and the receipts of their data."""
    return asking(lambda batch: [CELL_JOBS.sweep(study).assignments_file(batch), *CELL_JOBS.data(study, batch=batch)])


def cell_inputs(study):
    def receipts(**wildcards):
        path = CELL_JOBS.path(study, **wildcards)
        if engine.is_planner and path in CELL_JOBS.sweep(study).pending:
            engine.force(path)
        data = CELL_JOBS.data(study, **wildcards) or engine.earlier_receipts(path)
        return ancient(data)  # data that is made again leaves a cell as it is

    return asking(receipts)


def named_cell(study, name):
    path = CELL_JOBS.named(study, f"{name}.json")
    copy = f"{RESULTS}/{study}/cell/{name}.json"
    if file_digest(copy) != file_digest(path):
        engine.force(copy)
    return path


def finished_cells(study):
    def receipts():
        sweep = CELL_JOBS.sweep(study)
        table = f"{OUTPUT}/{study}/cells.csv"
        if sweep.jobs or any_is_newer(sweep.by_path, table):
            engine.force(table)
        return CELL_JOBS.receipts(study) or engine.earlier_receipts(table)

    return asking(receipts)


def prepared_data(outputs, seeds=None):
    """For a rule with these outputs, which reads the margin study's data of so many seeds, or of all."""

    def receipts():
        files = [file for source in RUN.sources("margin") for file in source.measured_files(seeds)]
        if any(file.is_stale for file in files) or any_is_newer([file.path for file in files], outputs[0]):
            engine.force(outputs[0])
        return DATA_JOBS.receipts(files) or engine.earlier_receipts(outputs[0])

    return asking(receipts if outputs else list)


def if_wanted(study, table):
    return asking(lambda: f"{OUTPUT}/{study}/{table}" if CELL_JOBS.is_wanted(study) else [])


# Outputs. Those with a caption go into Snakemake's own report.


def reported(path, study, section, **labels):
    caption = str(caption_file(Path(path).stem))
    return report(f"{OUTPUT}/{study}/{path}", caption, category=study, subcategory=section, labels=labels)


def tables(study, *names):
    return [reported(name, study, "tables", table=name) for name in names]


def figures(study, *stems, section="rates"):
    """Each as PNG and PDF."""
    pictures = [reported(f"figures/{stem}.png", study, section, figure=stem) for stem in stems]
    return pictures + [f"{OUTPUT}/{study}/figures/{stem}.pdf" for stem in stems]


def descriptions(study):
    """Of a user's tables."""
    return [f"{OUTPUT}/{study}/{name}.csv" for name in ("rows", "columns", "notes", "learners", "class_errors")]


# Params. Snakemake runs a rule again when one of them changes.


def code_of(script, *other_files):
    """A hash of what a script computes, with the modules that it imports."""
    path = ROOT / "workflow" / "scripts" / f"{script}.py"
    return lambda wildcards: digest(script_fingerprint(path), [file_digest(file) for file in (WEIGHTS, *other_files)])


def missing_cells(study):
    """For a look at an unfinished sweep, a hash of the cells that it lacks."""
    return asking(lambda: digest(list(CELL_JOBS.sweep(study).pending)) if SETTINGS.partial else None)


def batch_title(study):
    return lambda wildcards: str(batch_of(study, wildcards))


# Resources. By `relurates_mb` and `relurates_gpus`, jobs share this machine's memory and its card.


def memory(megabytes):
    def share(wildcards, attempt):
        return 0 if RUN.request.on_cluster else megabytes(wildcards, attempt)

    return {"mem_mb": megabytes, "relurates_mb": share}


def stage_resources(stage):
    def megabytes(wildcards, attempt):
        return attempt * DATA_JOBS.source(**dict(wildcards.items())).preparation_megabytes

    def minutes(wildcards, attempt):
        return DATA_JOBS.minutes(stage, attempt, **dict(wildcards.items()))

    return memory(megabytes) | {"runtime": minutes}


def batch_of(study, wildcards):
    return asking(CELL_JOBS.batch, study)(wildcards)


def batch_threads(study):
    return lambda wildcards: batch_of(study, wildcards).threads


def cell_resources(study):
    return memory(lambda wildcards, attempt: batch_of(study, wildcards).memory_request(attempt)) | {
        "runtime": lambda wildcards, attempt: batch_of(study, wildcards).runtime_request(attempt),
        "relurates_gpus": lambda wildcards: int(uses_card(study, wildcards) and not RUN.request.on_cluster),
    }


def uses_card(study, wildcards):
    return batch_of(study, wildcards).machine.gpu


# The console.


def running_sweeps():
    running = engine.rules_to_run()
    studies = {study for name, (_, study) in STAGES.items() if engine.rule(name) in running}
    return [CELL_JOBS.sweep(study) for study in RUN.studies if study in studies]


def closing_lines():
    from relurates.run.summary import closing_summary

    PROGRESS.end()
    return closing_summary(RUN.studies.values(), OUTPUT, engine.built_files())
