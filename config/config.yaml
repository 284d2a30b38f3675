# The default run. Any other config file is laid over this one: mappings merge and lists replace.
# README.md in this folder lists every key.

results: results
studies: [margin, construction, approximation, regression, curve]  # `curve` runs if you give it a table

margin:
  run: [pyramids, sphere3, sphere50, mnist]
  keep_models: false
  # A wide range of n narrows a slope more cheaply than seeds do, and at these γ the networks stay small even at
  # large n. In d = 50 the sizes start where N is 8, since narrower networks scatter widely.
  problems:
    pyramids:  # here the theorem's rate is tight. It runs under the protocols `paper` and `thorough`
      kind: pyramids
      gammas: [2, 4]
      sizes: [500, 1000, 2000, 4000]
      seeds: 4
    sphere3:
      kind: sphere
      dim: 3
      gammas: [5.0]
      sizes: [499, 1967, 8192, 28038, 120025]
      seeds: 4
    sphere50:
      kind: sphere
      dim: 50
      gammas: [5.0]
      sizes: [1005, 2993, 14737, 56412]
      seeds: 5
    ball50:  # not in `run`
      kind: ball
      dim: 50
      gammas: [3.367, 5.0]
      sizes: [1005, 2993, 14737, 56412]
      seeds: 5
      test_size: 50000
    mnist:
      kind: mnist
      classes: [0, 1]
      gammas: [3.367, 5.0]
      sizes: [249, 533, 1140, 2435, 5200]
      seeds: 6

construction:
  dims: [3, 10, 50]
  gammas: [0.5, 1, 2, 5]

approximation:
  powers: [0, 1, 2, 3]
  alphas: [0.5, 1.5]

regression:
  models: [shallow, norm_constrained, cnn, kernel_ridge]
  targets: [bumps, holder, variation]
  dims: [1, 2]
  alphas: [0.5, 1.5]
  sizes: [128, 256, 512, 2048]  # 1024 would add a quarter to the time, and little to the slopes
  seeds: 3
  variation_seed_factor: 2
  noise: 0.1
