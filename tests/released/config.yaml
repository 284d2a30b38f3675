# The cells in results/ were stored by release 0.1.0 for these problems. They must stay as they are.
# That of `tumours` has an earlier revision of `table data`, so it opens but is not reused.

results: results
studies: [margin, regression]
margin:
  run: [sphere, horizon, digits, ring]
  yardsticks: []
  problems:
    sphere: {kind: sphere, dim: 4, gammas: [3], sizes: [200, 400], seeds: 1}
    horizon: {kind: horizon, dim: 3, gammas: [2], sizes: [200], seeds: 1}
    digits: {kind: mnist, gammas: [4], sizes: [250], seeds: 1}
    tumours: {kind: table, path: examples/breast_cancer.csv, label: diagnosis, gammas: [natural], sizes: [40], seeds: 1}
    ring: {kind: custom, path: ring.py, dim: 2, gammas: [1], sizes: [100], seeds: 1}
regression: {yardsticks: [], models: [shallow, kernel_ridge], targets: [holder], dims: [1], alphas: [1.5], sizes: [64], seeds: 1}
