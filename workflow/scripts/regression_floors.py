"""Work out the least risk that any estimator can have on each sample of a random target."""

from relurates_job import started

from relurates.studies.regression.floors import floor_tables

with started() as job:
    cells = job.planned_run("regression", "regression").cells["regression"]
    job.save("regression", floor_tables(cells))
