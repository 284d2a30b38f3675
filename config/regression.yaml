# The regression study beyond the default run: ReLU², two hidden layers, and d above 2.
# It takes about 7 minutes on one core. docs/findings-regression.md reports on it.

results: results/regression
studies: [regression]

regression:
  targets: [bumps, variation]
  dims: [3, 5]
  sizes: [128, 512, 2048]
  seeds: 3
  variation_seed_factor: 1
  shallow: {powers: [1, 2]}
  norm_constrained: {depths: [1, 2]}
