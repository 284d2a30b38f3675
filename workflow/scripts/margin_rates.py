"""Hold the slopes of the margin curves against Theorem 3."""

from relurates_job import started

from relurates.studies.margin.tables import rate_tables

with started() as job:
    analysis = job.config.margin.analysis
    job.save("margin", rate_tables(**job.tables, analysis=analysis))
