"""The `relurates` command: Snakemake on the packaged workflow, from any folder."""

import gc
import os
import shutil
import signal
import sys
from pathlib import Path

from relurates.base.imports import importing
from relurates.base.locations import SNAKEFILE, WORKFLOW
from relurates.base.system import check_system

USAGE = """\
usage: relurates curve FILE --label COLUMN    one table, from file to report; `relurates curve --help` says more
       relurates forecast FILE                the same report for a curve that you measured elsewhere
       relurates init                         write config/, profiles/ and examples/ here, to edit
       relurates [ARGUMENTS]                  run the workflow; `snakemake --help` lists the arguments

  relurates --cores 8                                   the studies of both papers
  relurates plan --configfile config/paper.yaml         what a config will cost
  relurates margin --cores 8 --configfile mine.yaml     one study, with your own config"""


def init(folder: Path) -> None:
    """Copy the files that users edit. One that exists is left as it is."""
    for source in sorted(path for name in ("config", "profiles", "examples") for path in (WORKFLOW / name).rglob("*")):
        if source.is_file() and source.suffix != ".pyc":
            copy = folder / source.relative_to(WORKFLOW)
            print(f"{'kept' if copy.exists() else 'wrote'} {copy}")
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, copy)


def curve(arguments: list[str]) -> None:
    """SIGTERM stops it as Ctrl-C does, at any time."""
    received = []

    def stop(number: int, _frame: object) -> None:
        received.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    try:
        with importing():
            from relurates.commands.curve import main

        main(arguments)
        gc.freeze()  # or Python would search all that the libraries hold for garbage as it exits
    except BaseException:
        if not received:  # a library that is interrupted as it loads may raise anything
            raise
        print("Stopped. The same command carries on from the fits that have finished.", file=sys.stderr)
        sys.exit(128 + received[0])


def main() -> None:
    check_system()
    match sys.argv[1:]:
        case ["init"]:
            init(Path())
        case ["curve", *arguments]:
            curve(arguments)
        case ["forecast", *arguments]:
            from relurates.commands.forecast import main as forecast

            forecast(arguments)
        case ["-h" | "--help"] | ["init", *_]:
            print(USAGE)
        case arguments:
            os.execv(sys.executable, [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, *arguments])
