# A second grid for sweep.py, on which nothing was tuned: other d, γ and n, with N from 5 to 399.

studies: [margin]

margin:
  run: [horizon10, sphere200]
  problems:
    horizon10: {kind: horizon, dim: 10, gammas: [0.4, 4.5], sizes: [150, 400, 1320], seeds: 1}
    sphere200: {kind: sphere, dim: 200, gammas: [1.5, 3.5], sizes: [300, 1500], seeds: 2, test_size: 100000}
