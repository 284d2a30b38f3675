from pathlib import Path

from relurates.job import job
from relurates.studies.margin.prepare import write_filter

with job(snakemake.log[0]):
    write_filter(snakemake.params.source.problem, Path(snakemake.output[0]).parent, int(snakemake.wildcards.seed))
