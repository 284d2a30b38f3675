"""Compute one cell of any study."""

from pathlib import Path

from relurates_job import started

from relurates.sweep.batch_job import run_batch

with started() as job:
    batch = job.sweep(snakemake.params.study).single(snakemake.output[0])
    run_batch(batch, {}, job.latency, Path(snakemake.log[0]))
