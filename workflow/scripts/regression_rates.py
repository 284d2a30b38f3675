from relurates.job import job
from relurates.studies.regression.tables import rates_table
from relurates.tables import read_table, write_table

with job(snakemake.log[0]):
    write_table(rates_table(read_table(snakemake.input.cells), read_table(snakemake.input.parts)), snakemake.output[0])
