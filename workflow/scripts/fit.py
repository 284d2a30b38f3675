from relurates.job import job
from relurates.studies.regression.worker import fit_cells
from relurates.sweep.machine import CPU
from relurates.sweep.runner import run_batch

with job(snakemake.log[0]) as tell:
    batch = snakemake.params.batch
    if any(cell.uses_trainer for cell in batch.cells):
        from relurates.training.device import claim

        claim(gpu=False)
    run_batch(batch, fit_cells, CPU, tell, snakemake.params.get("order"))
