"""Draw the approximation errors against the networks' width and depth."""

from relurates_job import started

from relurates.studies.approximation.figures import draw_by_width

with started() as job:
    job.draw("approximation", draw_by_width(**job.tables))
