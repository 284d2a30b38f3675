"""Draw the curve study's learning curves."""

from relurates_job import started

from relurates.studies.learning.panels import draw

with started() as job:
    job.draw("curve", draw(job.config.curve.analysis, {}, **job.tables))
