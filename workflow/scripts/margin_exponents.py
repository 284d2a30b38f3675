"""Measure the margin exponent of each problem and γ."""

from relurates_job import started

from relurates.studies.margin.exponents import measure_margins

with started() as job:
    job.save("margin", measure_margins(job.margin_data()))
