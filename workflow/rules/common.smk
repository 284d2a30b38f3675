# The validated config, and the few functions that need to ask Snakemake about the run.

import os
import sys
from collections import UserList
from functools import cache
from pathlib import Path

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).parents[1]
if (ROOT / "src").is_dir():
    # In a clone, run the clone's code: in a job's conda environment too, and whatever copy is installed.
    sys.path.insert(0, str(ROOT / "src"))
    os.environ.update(PYTHONPATH=os.pathsep.join(filter(None, [sys.path[0], os.getenv("PYTHONPATH")])))

from relurates.errors import InputError
from relurates.studies.margin.grid import margin_cells, resolve_sources
from relurates.settings.config import load_config
from relurates.settings.problems import Dataset
from relurates.studies.regression.grid import regression_cells
from relurates.sweep.fingerprint import PACKAGE, code_digest, digest, file_digest
from relurates.sweep.machine import Machine
from relurates.sweep.schedule import Sweep

try:
    settings = load_config(config)
    RESULTS = settings.results
    SOURCES = resolve_sources(settings.margin, RESULTS, ROOT / "resources")
except InputError as error:
    print(f"Error in the config:\n{error}", file=sys.stderr, flush=True)
    os._exit(2)  # Snakemake would wrap any exception, even SystemExit, in a report about this file

ENV = str(ROOT / "envs" / "relurates.yaml")
LOGS = f"{RESULTS}/logs"
GRIDS = {
    "margin": lambda: margin_cells(settings.margin, SOURCES, RESULTS),
    "regression": lambda: regression_cells(settings.regression, RESULTS),
}
TRAINING_RULES = {"margin": "train", "regression": "fit"}


wildcard_constraints:
    problem="[^/]+",
    version="[0-9a-f]+",
    seed=r"\d+",
    batch=r"[\d-]+",


def machine(rule):
    """The limits of this run. Snakemake knows its executor only once the rules are read."""
    asked = workflow.resource_settings._parsed_overwrite_resources.get(rule, {})
    gpu = any(name in asked and asked[name].value for name in ("gpu", "gres"))
    jobs = workflow.resource_settings.nodes
    if workflow.non_local_exec or workflow.remote_exec or (workflow.dryrun and jobs):
        return Machine.remote(settings.resources, jobs or 1, gpu)
    return Machine.local(settings.resources, workflow.resource_settings.cores or 1, gpu)


@cache
def sweep(study):
    """The study's cells. Forcing a rule or file that a cell depends on retrains the cell, in a batch."""
    asked = workflow.dag_settings
    forced = {*asked.forcerun, *(asked.targets if asked.forcetargets else [])}
    forced_folders = {os.path.dirname(os.path.abspath(path)) for path in forced}

    def is_forced(cell):
        if asked.forceall or TRAINING_RULES[study] in forced:
            return True
        if not (forced and cell.inputs):
            return False
        stages = {"pool", "filter", "proxy" if isinstance(cell.setup.source.problem, Dataset) else ""}
        return bool(stages & forced) or os.path.dirname(os.path.abspath(cell.inputs[0])) in forced_folders

    as_in_rules = os.path.abspath if RESULTS.is_absolute() else os.path.relpath
    named = frozenset(map(as_in_rules, {*asked.targets, *asked.forcerun}))
    limits = machine(TRAINING_RULES[study])
    return Sweep(
        RESULTS / study, GRIDS[study](), limits, is_forced, settings.partial, named, not workflow.is_main_process
    )


def recipe(rule, script, *ingredients):
    """Name an empty file after the code and the settings of a rule that makes a table or a figure.

    The rule takes the name as a parameter, and the file as an input that its study's target asks for. Unlike
    the parameter, the file still reveals a change once the results are copied away from .snakemake/.
    """
    version = digest(code_digest(ROOT / "workflow" / "scripts" / script), ingredients)
    return lambda wildcards: f"{RESULTS}/.recipes/{rule}/{version}"


def untracked(items):
    """Snakemake stores a plain list in `params` as text, and reruns if that changes. Recipes decide that here."""
    return UserList(items)


def figure(study, name, caption, subcategory):
    """A figure's two files."""
    stem = f"{RESULTS}/{study}/figures/{name}"
    labels = {"figure": name}
    caption = str(ROOT / "workflow" / "report" / f"{caption}.rst")
    return [report(f"{stem}.png", caption, category=study, subcategory=subcategory, labels=labels), f"{stem}.pdf"]


def table(study, name):
    caption = str(ROOT / "workflow" / "report" / f"{Path(name).stem}.rst")
    labels = {"table": name}
    return report(f"{RESULTS}/{study}/{name}", caption, category=study, subcategory="tables", labels=labels)


def trained(study):
    """The inputs of a study's table. Snakemake would not make a missing input of a table that exists."""
    if sweep(study).batches:
        workflow.dag.forcerules.add(workflow.get_rule(f"{study}_cells"))
    return sweep(study).table_inputs()


def single(study, cell):
    return sweep(study).single(f"{RESULTS}/{study}/cells/{cell}.json")


def cells_recipe(study):
    return lambda wildcards: recipe(f"{study}_cells", f"{study}_cells.py", sweep(study).table_digest)(wildcards)


def fit_to_this_machine():
    """Start no more jobs than there are cores, memory and GPUs for, whatever --cores says."""
    limits = Machine.local(settings.resources, workflow.cores)
    workflow.register_resource("_cores", limits.workers)
    memory = max(limits.memory // 10**6, *(source.preparation_megabytes for source in SOURCES.values()))
    for name, amount in {"mem_mb": memory, "gpu": 1}.items():
        if name not in workflow.global_resources:
            workflow.register_resource(name, amount)
