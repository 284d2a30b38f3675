"""Average, compare and forecast the curves of a user's tables."""

from relurates_job import started

from relurates.studies.curve.tables import rate_tables

with started() as job:
    job.save("curve", rate_tables(job.config.curve.analysis, **job.tables))
