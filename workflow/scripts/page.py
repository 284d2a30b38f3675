"""Write report.html."""

from pathlib import Path

from relurates_job import started

from relurates.run.outputs import save
from relurates.run.page import write

with started() as job:
    files = [Path(file) for file in dict.fromkeys(snakemake.input)]
    save(write(job.config, job.folder, files), job.folder)
