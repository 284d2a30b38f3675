"""What every script imports first. `with started() as job` gives it the planner's copy of the package, and a `Job`."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from __main__ import snakemake

gc.disable()  # during the script's imports, which it would slow down by a third
RUN = snakemake.config["run"]
if RUN["clone"]:
    sys.path.insert(0, RUN["clone"])

from relurates.run.job import Job, logged  # noqa: E402
from relurates.run.request import Request  # noqa: E402


@contextmanager
def started() -> Iterator[Job]:
    gc.enable()
    with logged(snakemake.log[0]):
        inputs = dict(snakemake.input.items())
        yield Job(
            snakemake.rule, inputs, RUN["values"], Path(RUN["folder"]), Request(**RUN["request"]), RUN["versions"]
        )
