# Every part that decides numbers, on a grid that takes seconds. Training is short, so round-off stays small.

results: results/golden

margin:
  run: [sphere, ball, horizon, wave, noisy, pyramids, digits, tumours, ring]
  protocol: paper
  training: {max_epochs: 20}
  yardsticks: []
  variants:
    paper: {}
    stopped: {training: {learning_rate: 1.0e-2, min_delta: 0.02, patience: 2, loss: logistic}}
    squared: {training: {learning_rate: 1.0e-3, loss: squared, batch_size: 16}, network: {layers: [2], width_scale: 2}}
  problems:
    sphere: &known {kind: sphere, dim: 4, gammas: 3, sizes: 200, seeds: 1, train_pool: 4000, test_pool: 9000, test_size: 2000}
    ball: {<<: *known, kind: ball}
    horizon: {<<: *known, kind: horizon}
    wave: {<<: *known, kind: horizon, boundary: wave}
    noisy: {<<: *known, noise: 0.05, tsybakov: 2}
    pyramids: {kind: pyramids, dim: 4, gammas: 3, sizes: 200, seeds: 1, test_size: 2000, risk_points: 4000}
    digits: {kind: mnist, gammas: 4, sizes: 250, seeds: 1, proxy: {steps: 500, learning_rate: 1.0e-4}}
    tumours:
      {kind: table, path: examples/breast_cancer.csv, label: diagnosis, gammas: [natural, 1], sizes: 80, seeds: 1, proxy: {steps: 1500}}
    ring: {kind: custom, path: examples/ring.py, dim: 2, gammas: 3, sizes: 200, seeds: 1, train_pool: 4000, test_pool: 9000}

construction: {dims: 3, gammas: [0.5, 2], widths: [256, 1024], seeds: 1}

approximation:
  powers: [0, 1, 2]
  alphas: 1.5
  seeds: 1
  points: 256
  smoothing: {dims: [1, 2, 3], degrees: 16, planar_degrees: 8, beyond_critical: [0]}
  compression: {dims: 2, widths: 64, target_width: 1024}
  holder: {dims: 2, widths: 128}
  deep: {dims: 1, widths: 32}
  cnn: {dims: 1, widths: 32}

regression:
  targets: [holder, bumps, variation, zero]
  yardsticks: []
  dims: 1
  alphas: 1.5
  sizes: 64
  seeds: 1
  variation_seed_factor: 1
  norm_constrained: {depths: [1, 2], steps: 50}
