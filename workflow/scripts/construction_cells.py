"""Gather the construction study's cells."""

from relurates_job import started

from relurates.studies.construction.study import CURVE

with started() as job:
    cells = job.cells("construction")
    rows = job.gather("construction", cells)
    job.save("construction", [("cells.csv", rows.sort_values([*CURVE, "width", "seed"]))])
