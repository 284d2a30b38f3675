# As much of the margin paper's grid as about 90 minutes on two cores allow. docs/findings.md reports on it.

results: results/workstation

resources:
  # Time grows as N², so the widest cells would take longer than all the others together.
  max_width: 250

margin:
  problems:
    sphere3:
      gammas: &gammas [0.644, 1.189, 1.733, 2.278, 2.822, 3.367, 3.911, 5.0]
      sizes: &sphere_sizes [499, 782, 1368, 2993, 8192, 28038, 120025]
      seeds: 3
    sphere50:
      gammas: *gammas
      sizes: *sphere_sizes
      seeds: 3
    mnist:
      gammas: *gammas
      sizes: [249, 414, 687, 1140, 2435, 4038, 8624]
      seeds: 3
