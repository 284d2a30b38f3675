from relurates.job import job
from relurates.studies.margin.tables import backtest_table, rates_table, sample_sizes_table, with_clusters
from relurates.tables import read_table, write_table

with job(snakemake.log[0]):
    margins = read_table(snakemake.input.margins)
    cells = with_clusters(read_table(snakemake.input.cells), margins)
    write_table(rates_table(cells, margins), snakemake.output.rates)
    write_table(sample_sizes_table(cells, snakemake.params.target_risks), snakemake.output.sizes)
    write_table(backtest_table(cells), snakemake.output.backtest)
