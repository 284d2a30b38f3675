# The margin paper's exact grid of 8,700 cells, and wider grids for the other studies.
# `snakemake plan --configfile config/paper.yaml` prints its cost; docs/cluster.md says how to run it.

results: results/paper

margin:
  run: [sphere3, sphere50, mnist]
  problems:
    sphere3: &sphere
      gammas: &gammas [0.1, 0.644, 1.189, 1.733, 2.278, 2.822, 3.367, 3.911, 4.456, 5.0]
      sizes: [499, 514, 559, 643, 782, 1005, 1368, 1967, 2993, 4815, 8192, 14737, 28038, 56412, 120025]
      seeds: 1
    sphere50: *sphere
    mnist:
      gammas: *gammas
      sizes: [249, 321, 414, 533, 687, 885, 1140, 1468, 1890, 2435, 3135, 4038, 5200, 6696, 8624]
      seeds: 56
