"""Draw the approximation study's curves beside the theory's slopes."""

from relurates_job import started

from relurates.studies.approximation.figures import draw

with started() as job:
    job.draw("approximation", draw(**job.tables))
