"""Draw the regression study's curves beside the theory's slopes."""

from relurates_job import started

from relurates.studies.regression.figures import draw

with started() as job:
    job.draw("regression", draw(**job.tables))
