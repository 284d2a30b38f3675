"""Gather the curve study's cells, and describe its tables."""

from relurates_job import started

from relurates.studies.learning.study import describe
from relurates.studies.learning.tables import split_cells

with started() as job:
    cells = job.cells("curve")
    rows = job.gather("curve", cells)
    job.save("curve", split_cells(rows, describe(cells)))
