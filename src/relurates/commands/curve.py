"""`relurates curve`: one table from its file to the report, with no config to write."""

import argparse
import itertools
import os
import shlex
import sys
from pathlib import Path
from typing import Any

import joblib
import yaml

from relurates.base.errors import InputError, Key, worded
from relurates.base.files import write_json, write_text
from relurates.commands.curve_options import Options, parser
from relurates.commands.folders import RECORD, Question, folders_for
from relurates.commands.learners import variants_for, with_encoders
from relurates.problems.user_table import FOLDER_LABEL
from relurates.report.choices import notes
from relurates.run.config_files import THIS_FOLDER
from relurates.run.direct import build, direct_run
from relurates.run.occupancy import occupy
from relurates.run.run import Run
from relurates.run.summary import tables_of
from relurates.studies.curve.asking import problem_name, section_for
from relurates.studies.regression.models import MODELS
from relurates.sweep.source import Source

# The options that are no keys of the study or of its table.
OWN_OPTIONS = {"file", "results", "all_models", "cores", "learner", "encoder"}
INTRODUCTION = """\
# Written by `relurates curve`. `relurates init` writes config/README.md, which lists every key.
# The table's length chose `sizes: {sizes}` and `seeds: {seeds}`.
# To change them, add those keys to the table.
"""


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    # The pool's helper process clears up after a sudden stop, and need not say so.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    try:
        with worded(Options(vars(options))):
            measure_curve(options)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def measure_curve(options: argparse.Namespace) -> None:
    if not options.label and options.file.expanduser().is_file():
        raise InputError(Key("label"), " should name the column to predict. Only a folder of images needs none.")
    options.label = options.label or FOLDER_LABEL
    question = Question.of(options.file, options.label, options.classes)
    for folder in folders_for(question, options.file, options.results and options.results.expanduser()):
        # A table that cannot be read must leave no folder behind.
        values, run = plan(options, folder)
        if question.claim(folder):
            break

    with occupy(folder, alone=True):
        write_json(question.record(folder), folder / RECORD)
        source, *_ = run.sources()
        config_file = write_config(values, source, folder)
        choices = notes(source.facts, source.labels, has_encoder=bool(options.encoder))
        print(first_line(source, options.task), *choices, sep="\n", flush=True)
        files = build(run)
        study = run.studies["curve"]
        lines = study.answer(tables_of(study, folder, files))
        print("\n".join(line for line in lines if line not in choices))
    print(f"\nReport: {folder / 'report.html'}")
    print(f"Config: {config_file} (edit it, and run `relurates --configfile {shlex.quote(str(config_file))}`)")


def plan(options: argparse.Namespace, folder: Path) -> tuple[dict[str, Any], Run]:
    """The config to write, and its run. Only the table tells whether --all-models applies."""
    cores = options.cores or joblib.cpu_count()
    values = config_values(options)
    run = direct_run(values | {"results": folder}, cores)
    source, *_ = run.sources()
    if options.all_models and not source.facts["classes"]:
        values["curve"]["variants"] = values["curve"].get("variants", {"default": {}}) | variants_for(MODELS)
        run = direct_run(values | {"results": folder}, cores)
    return values, run


def config_values(options: argparse.Namespace) -> dict[str, Any]:
    keys = {"path": str(options.file)} | {key: value for key, value in vars(options).items() if key not in OWN_OPTIONS}
    variants = variants_for(options.learner or ["network"])
    keys["variants"] = with_encoders(variants, options.encoder or []) if options.learner or options.encoder else None
    return {
        "results": THIS_FOLDER,
        "standalone": True,
        "studies": ["curve"],
        "resources": {"device": "cpu"},
        "curve": section_for(problem_name(options.file), keys),
    }


def first_line(source: Source, asked_task: str | None) -> str:
    task = "Classification" if source.facts["classes"] else "Regression"
    reason = "" if asked_task else ", by the label's values (--task chooses)"
    sizes = ", ".join(f"{size:,}" for size in source.problem.sizes)
    return f"{task}{reason}. Training on {sizes} {source.labels['unit']}, {source.problem.seeds} times each."


def write_config(values: dict[str, Any], source: Source, folder: Path) -> Path:
    """An earlier config that differs may hold the user's edits, so it is kept under another name."""
    path = folder / "config.yaml"
    text = INTRODUCTION.format(sizes=source.problem.sizes, seeds=source.problem.seeds)
    text += yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)
    if path.exists() and path.read_bytes() != text.encode():
        names = (folder / f"config-{number}.yaml" for number in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        path.rename(kept)
        print(f"The earlier config is now {kept}.")
    write_text(text, path)
    return path
