from pathlib import Path

from relurates.job import job
from relurates.studies.margin.prepare import write_pool

with job(snakemake.log[0]):
    source = snakemake.params.source
    write_pool(source.problem, source.file, int(snakemake.wildcards.seed), Path(snakemake.output[0]))
