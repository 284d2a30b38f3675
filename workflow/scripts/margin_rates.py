from relurates.job import job
from relurates.studies.margin.tables import backtest_table, rates_table, sample_sizes_table
from relurates.tables import read_table, write_table

with job(snakemake.log[0]):
    cells = read_table(snakemake.input.cells)
    write_table(rates_table(cells, read_table(snakemake.input.margins)), snakemake.output.rates)
    write_table(sample_sizes_table(cells, snakemake.params.target_risks), snakemake.output.sizes)
    write_table(backtest_table(cells), snakemake.output.backtest)
