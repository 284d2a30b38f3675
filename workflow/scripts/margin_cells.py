from relurates.job import job
from relurates.studies.margin.tables import COLUMNS, flag_failed_fits
from relurates.sweep.table import gather
from relurates.tables import write_table

with job(snakemake.log[0]):
    cells, environments = gather(snakemake.params.cells, COLUMNS)
    write_table(flag_failed_fits(cells), snakemake.output.cells)
    write_table(environments, snakemake.output.environments)
