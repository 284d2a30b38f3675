"""Hold the slopes of the regression curves against their theorems."""

from relurates_job import started

from relurates.studies.regression.tables import rate_tables

with started() as job:
    analysis = job.config.regression.analysis
    job.save("regression", rate_tables(**job.tables, theories=snakemake.params.theories, analysis=analysis))
