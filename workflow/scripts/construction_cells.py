from relurates.job import job
from relurates.studies.construction import cells_table, rates_table
from relurates.tables import write_table

with job(snakemake.log[0]):
    cells = cells_table(snakemake.params.settings)
    write_table(cells, snakemake.output.cells)
    write_table(rates_table(cells), snakemake.output.rates)
