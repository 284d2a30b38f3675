"""Draw the margin filter of some seeds."""

from relurates_job import started

from relurates.base.files import write_json
from relurates.run.data_jobs import prepare

with started() as job:
    wildcards = snakemake.wildcards
    source = job.source(wildcards.study, wildcards.problem, wildcards.version)
    seeds = prepare(source, "filter", wildcards.seeds, job.latency)
    write_json({"seeds": seeds}, snakemake.output[0])
