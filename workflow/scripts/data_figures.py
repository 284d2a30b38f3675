"""Draw Figures 1 to 6."""

from relurates_job import started

from relurates.studies.margin.data_figures import draw

with started() as job:
    job.draw("margin", draw(job.margin_data(seeds=1)))
