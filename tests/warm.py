"""Run Snakemake in a fork of a process that has already imported it, which is most of a short run's time."""

import multiprocessing
import os
import sys
import tempfile

CONTEXT = multiprocessing.get_context("forkserver")
# Not relurates, since each run must load its own project's copy.
CONTEXT.set_forkserver_preload(["snakemake.cli", "snakemake.report.html_reporter", "pydantic.main", "warm"])


def snakemake(arguments, folder, environment):
    """Its exit status and its output."""
    with tempfile.NamedTemporaryFile("r") as console:
        process = CONTEXT.Process(target=main, args=(list(map(str, arguments)), folder, environment, console.name))
        process.start()
        process.join(600)
        process.kill()
        return process.exitcode, console.read()


def main(arguments, folder, environment, console):
    from snakemake import cli

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    with open(console, "a") as file:  # noqa: PTH123
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    sys.argv = ["snakemake", *arguments]
    cli.main(arguments)
