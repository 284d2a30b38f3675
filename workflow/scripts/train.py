"""Compute a batch of any study's cells, each into a file of its own, and write the batch's receipt."""

from pathlib import Path

from relurates_job import started

from relurates.base.files import write_json
from relurates.sweep.batch_job import run_batch

with started() as job:
    sweep = job.sweep(snakemake.params.study)
    name = snakemake.wildcards.batch
    receipt = run_batch(sweep.batch(name), sweep.replaced(name), job.latency, Path(snakemake.log[0]))
    write_json(receipt, snakemake.output[0])
