import pandas as pd

from relurates.job import job
from relurates.studies.approximation import rates_table
from relurates.tables import read_table, write_table

with job(snakemake.log[0]):
    cells = pd.concat(map(read_table, snakemake.input.parts), ignore_index=True)
    write_table(cells, snakemake.output.cells)
    write_table(rates_table(cells), snakemake.output.rates)
