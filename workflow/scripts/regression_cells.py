from relurates.job import job
from relurates.studies.regression.tables import COLUMNS, bias_variance_table
from relurates.sweep.table import gather
from relurates.tables import write_table

with job(snakemake.log[0]):
    cells, environments = gather(snakemake.params.cells, [*COLUMNS, "errors"])
    write_table(cells[COLUMNS], snakemake.output.cells)
    write_table(bias_variance_table(cells), snakemake.output.parts)
    write_table(environments, snakemake.output.environments)
