"""Fit the slopes of the construction study."""

from relurates_job import started

from relurates.studies.construction.tables import rate_tables

with started() as job:
    job.save("construction", rate_tables(**job.tables))
