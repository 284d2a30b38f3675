from relurates.job import job
from relurates.studies.approximation import part_table
from relurates.tables import write_table

with job(snakemake.log[0]):
    write_table(part_table(snakemake.params.settings, snakemake.wildcards.part), snakemake.output[0])
