"""Gather the margin study's cells, and mark the fits that failed."""

from relurates_job import started

from relurates.studies.learning.study import describe
from relurates.studies.margin.tables import cell_tables

with started() as job:
    cells = job.cells("margin")
    rows = job.gather("margin", cells)
    params = snakemake.params
    job.save("margin", cell_tables(rows, describe(cells), params.data_sets, params.noisy, **job.tables))
