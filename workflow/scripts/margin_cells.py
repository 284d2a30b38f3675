"""Gather the margin study's cells, and mark the fits that failed."""

from relurates_job import started

from relurates.studies.learning.study import describe
from relurates.studies.margin.tables import cell_tables, lower_bounds

with started() as job:
    cells = job.cells("margin")
    rows = job.gather("margin", cells)
    data_sets = snakemake.params.data_sets
    job.save("margin", cell_tables(rows, describe(cells), data_sets, bounds=lower_bounds(cells), **job.tables))
