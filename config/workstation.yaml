# As much of the margin paper's grid as two cores manage in about 40 minutes. docs/findings.md reports on it.

results: results/workstation

resources:
  # Time grows as N², so the wider cells would take longer than all the others together.
  max_width: 320

margin:
  problems:
    sphere3: &sphere
      gammas: [0.644, 1.189, 1.733, 2.278, 2.822, 3.367, 3.911, 4.456, 5.0]
      sizes: [499, 782, 1368, 2993, 8192, 28038, 120025]
      seeds: 3
    sphere50: *sphere
    mnist:
      gammas: [0.1, 0.644, 1.189, 1.733, 2.278, 2.822, 3.367, 3.911, 4.456, 5.0]
      sizes: [249, 321, 414, 687, 1140, 2435, 4038, 8624]
      seeds: 3
