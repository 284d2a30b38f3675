"""Draw Figure 7 and the other figures of the margin study's results."""

from relurates_job import started

from relurates.studies.margin.figures import draw
from relurates.sweep.stamps import leave_stamp

with started() as job:
    chosen = {name: snakemake.params[name] for name in ("families", "against_gamma", "against_dim", "has_lower_bound")}
    job.draw("margin", draw(**job.tables, **chosen))
    if not snakemake.params.has_data_figures:  # so no job is there to remove those of an earlier config
        leave_stamp(job.folder, job.rule.replace("margin_figures", "data_figures"), [], {}, follows_cells=False)
