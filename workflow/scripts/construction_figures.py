"""Draw the construction study's curves beside the theory's slopes."""

from relurates_job import started

from relurates.studies.construction.figures import draw

with started() as job:
    job.draw("construction", draw(**job.tables))
