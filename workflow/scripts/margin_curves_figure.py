"""Draw the margin study's learning curves."""

from relurates_job import started

from relurates.studies.learning.panels import draw

with started() as job:
    job.draw("margin", draw(job.config.margin.analysis, {}, **job.tables))
