"""Gather the regression study's cells, and split their risks into bias and variance."""

from relurates_job import started

from relurates.studies.learning.study import describe
from relurates.studies.regression.tables import cell_tables

with started() as job:
    cells = job.cells("regression")
    rows = job.gather("regression", cells)
    job.save("regression", cell_tables(rows, describe(cells), **job.tables))
