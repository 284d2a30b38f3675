"""Gather the approximation study's cells."""

from relurates_job import started

with started() as job:
    cells = job.cells("approximation")
    rows = job.gather("approximation", cells)
    job.save("approximation", [("cells.csv", rows)])
