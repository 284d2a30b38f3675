"""Write Table 1.1 of the ReLU^k paper, with measured slopes."""

from relurates_job import started

from relurates.studies.regression.table_1_1 import write

with started() as job:
    job.save("regression", write(**job.tables))
