from relurates.job import job
from relurates.margin.tables import cells_table
from relurates.tables import write_table

with job(snakemake.log[0]):
    write_table(cells_table(snakemake.params.cells), snakemake.output[0])
