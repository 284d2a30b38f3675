"""Draw the regression study's learning curves."""

from relurates_job import started

from relurates.studies.learning.panels import draw

with started() as job:
    job.draw("regression", draw(job.config.regression.analysis, snakemake.params.titles, **job.tables))
