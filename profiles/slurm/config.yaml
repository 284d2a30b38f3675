# snakemake --profile profiles/slurm --configfile config/paper.yaml
# docs/cluster.md explains each setting.

default-resources:
  # Fill these two in. Left as they are, SLURM uses your default partition and account.
  slurm_partition: null
  slurm_account: null
  mem_mb: 4000 * attempt
  runtime: 60 * attempt

set-resources:
  # gpu: 0 trains on CPUs. If GPUs have a partition of their own, add slurm_partition here.
  train: &training
    gpu: 1
  train_cell: *training

executor: slurm
jobs: 200
local-cores: 2
latency-wait: 60
# Here and not in the rules, so that each attempt is a new job with larger requests.
retries: 4
# sacct can miss a cancelled job, and needs an accounting database.
slurm-status-command: squeue
