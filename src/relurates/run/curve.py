"""`relurates curve`: one table from its file to the report, with no config to write."""

import argparse
import itertools
import re
import subprocess
import sys
from pathlib import Path
from typing import Any, get_args

import yaml

from relurates.base.errors import InputError
from relurates.base.files import write_text
from relurates.base.locations import SNAKEFILE
from relurates.problems.user_table import load_once
from relurates.reading.layout import Format
from relurates.run.config_files import DEFAULT_CONFIG, over_default
from relurates.run.occupancy import occupy
from relurates.sweep.places import Places
from relurates.tabular.keys import TableKeys, table_keys

TASKS = {"classification": "margin", "regression": "regression"}
TABLE_OPTIONS = [*(key for key in TableKeys.model_fields if key not in ("path", "label")), "measure"]
ADVICE_AS_OPTIONS = {
    "set `header: false`": "add --no-header",
    'Set `decimal: "."` or `decimal: ","`': "Add --decimal . or --decimal ,",
    "`--config results=FOLDER`": "--results FOLDER",
    "belongs under `regression.problems`": "needs --task regression",
    "are classes, list the column under `categories`": "are classes, add --task classification",
    "belong under `margin.problems`": "need --task classification",
}
# On a longer table, a regression's other models would take many times as long as all the rest.
MODELS_UP_TO = 10_000


def parser() -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(
        "relurates curve", description="Measure a table's learning curve, and write a report."
    )
    add = made.add_argument
    add("file", type=Path, help="CSV or other text, Excel, Parquet, .npz, ARFF or LIBSVM")
    add("--label", required=True, metavar="COLUMN", help="the column to predict; its number if there is no header")
    add("--target", type=float, action="append", metavar="RISK", help="an error that you would like to reach")
    add("--budget", type=int, metavar="ROWS", help="a number of training rows that you could afford")
    add("--results", type=Path, metavar="DIR", help="where to write (default: results/ and the file's name)")
    add("--task", choices=TASKS, help="default: by the label's values")
    add("--measure", choices=["error", "balanced"], help="for classes; `balanced` weighs them alike")
    add("--all-models", action="store_true", help=f"run the slow regression models on over {MODELS_UP_TO:,} rows too")
    add("--header", action=argparse.BooleanOptionalAction, help="without one, the columns are named 1, 2, ...")
    add("--format", choices=get_args(Format), help="default: by the file's ending")
    add("--classes", nargs="+", metavar="LABEL", help="keep only these classes")
    add("--ignore", nargs="+", action="extend", metavar="COLUMN", help="leave these columns out")
    add("--keep", nargs="+", action="extend", metavar="COLUMN", help="use these although they look like ids")
    add("--categories", nargs="+", action="extend", metavar="COLUMN", help="read these numbers as names")
    add("--missing", action="append", metavar="TEXT", help="another way in which the file writes a missing value")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, if the numbers leave it open")
    add("--day-first", action=argparse.BooleanOptionalAction, help="whether 01/02/2024 is in February")
    add("--encoding", help="default: UTF-8")
    add("--cores", default="all", help="default: all")
    return made


def main(arguments: list[str]) -> None:
    options = parser().parse_args(arguments)
    try:
        measure_curve(options)
    except InputError as error:
        sys.exit(f"Error: {as_options(str(error))}")
    except KeyboardInterrupt:
        sys.exit("Stopped. The same command carries on from the fits that have finished.")


def as_options(message: str) -> str:
    """A message names the config's keys. Here they are options."""
    message = re.sub(r"^\w+\.problems\.[\w-]+[.:] ?", "", message, flags=re.M)
    for advice, option in ADVICE_AS_OPTIONS.items():
        message = message.replace(advice, option)
    for key in ("label", *TABLE_OPTIONS):
        message = message.replace(f"`{key}`", f"--{key.replace('_', '-')}")
    return message


def measure_curve(options: argparse.Namespace) -> None:
    name = problem_name(options.file)
    results = (options.results or Path("results", name)).expanduser()
    given = {key: getattr(options, key) for key in TABLE_OPTIONS}
    table = without_unset({"kind": "table", "path": str(options.file), "label": options.label} | given)
    task = options.task or choose_task(table)
    study_name = TASKS[task]
    section = without_unset({"target_risks": options.target, "budget": options.budget})
    if study_name == "margin":
        section["run"] = [name]
    top = {"results": str(results), "standalone": True, "studies": [study_name]}

    study = over_default(top | {study_name: section | {"problems": {name: table}}}).study(study_name)
    source = study.cells(Places(results, results))[0].source
    assert source
    grid = {"sizes": source.problem.sizes, "seeds": source.problem.seeds}
    lacks_models = study_name == "regression" and source.facts["rows"] > MODELS_UP_TO and not options.all_models
    if lacks_models:
        section["models"] = []
    with occupy(results):
        source.keep_facts()
        config_file = write_config(top | {study_name: section | {"problems": {name: table | grid}}}, results)

    reason = "" if options.task else ", by the label's values (--task chooses)"
    sizes = ", ".join(f"{size:,}" for size in grid["sizes"])
    print(f"{task.capitalize()}{reason}. Training on {sizes} rows, {grid['seeds']} times each.", flush=True)
    if lacks_models:
        print("Kernel ridge and the ReLU^k estimators are slow on so many rows. --all-models runs them.", flush=True)

    run_workflow(config_file, options.cores, results / "logs" / "curve.log")
    from relurates.reporting.loading import load_results

    print("\n".join(study.answer(load_results(results, [study.name])[study.name])))
    print(f"\nReport: {results / 'report.html'}")
    print(f"Config: {config_file} (edit it, and run `relurates --configfile {config_file}`)")


def without_unset(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}


def problem_name(path: Path) -> str:
    """The file's name, as far as a folder's may be, and unlike those of the default config's problems."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", path.name.partition(".")[0]).strip("_-")[:50] or "table"
    is_taken = name in yaml.safe_load(DEFAULT_CONFIG.read_bytes())["margin"]["problems"]
    return f"{name}_table" if is_taken else name


def choose_task(table: dict[str, Any]) -> str:
    keys = table_keys({key: value for key, value in table.items() if key in TableKeys.model_fields})
    return "regression" if load_once(keys, regression=None).is_regression else "classification"


def write_config(values: dict[str, Any], results: Path) -> Path:
    """An earlier config that differs may hold the user's edits, so it is kept under another name."""
    path = results / "config.yaml"
    text = "# Written by `relurates curve`. `relurates init` writes config/README.md, which lists every key.\n"
    text += yaml.safe_dump(values, sort_keys=False, default_flow_style=None, allow_unicode=True)
    if path.exists() and path.read_text("utf-8") != text:
        names = (results / f"config-{number}.yaml" for number in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        path.rename(kept)
        print(f"The earlier config is now {kept}.")
    write_text(text, path)
    return path


def run_workflow(config_file: Path, cores: str, log: Path) -> None:
    """Snakemake's own lines go to the log. Only the progress and any errors are shown."""
    profile = Path(SNAKEFILE).parent / "profiles/default"
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--cores", cores, "--no-hooks"]
    command += ["--workflow-profile", str(profile), "--configfile", str(config_file)]
    log.parent.mkdir(parents=True, exist_ok=True)
    process = subprocess.run(command, stderr=subprocess.PIPE, text=True)
    write_text(process.stderr, log)
    if process.returncode:
        lines = process.stderr.splitlines(keepends=True)
        errors = dict.fromkeys(line.removeprefix("Error: ") for line in lines if line.startswith("Error: "))
        raise InputError(f"{''.join(errors or lines[-15:])}The whole output is in {log}.")
