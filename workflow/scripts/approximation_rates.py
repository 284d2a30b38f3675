"""Fit the slopes of the approximation study."""

from relurates_job import started

from relurates.studies.approximation.tables import rate_tables

with started() as job:
    job.save("approximation", rate_tables(**job.tables))
