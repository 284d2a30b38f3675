# The default run. Any other config file is laid over this one: mappings merge and lists replace.
# README.md in this folder lists every key.

results: results
studies: [margin, construction, approximation, regression]

margin:
  run: [sphere3, sphere50, mnist]
  keep_models: false
  # Exponents and sizes from the paper's grid, where its networks are small enough for a laptop.
  problems:
    sphere3:
      kind: sphere
      dim: 3
      gammas: [2.278, 3.367, 5.0]
      sizes: [499, 782, 1368, 2993, 8192]
      seeds: 3
    sphere50:
      kind: sphere
      dim: 50
      gammas: [2.278, 3.367, 5.0]
      sizes: [499, 782, 1368, 2993, 8192]
      seeds: 3
    mnist:
      kind: mnist
      classes: [0, 1]
      gammas: [2.278, 3.367, 5.0]
      sizes: [249, 533, 1140, 2435, 5200]
      seeds: 3

construction:
  dims: [3, 10, 50]
  gammas: [0.5, 1, 2, 5]

approximation:
  powers: [0, 1, 2, 3]
  alphas: [0.5, 1.5]

regression:
  models: [shallow, norm_constrained, cnn, kernel_ridge]
  targets: [holder, variation]
  dims: [1, 2]
  alphas: [0.5, 1.5]
  sizes: [128, 256, 512, 1024, 2048]
  seeds: 3
  noise: 0.1
