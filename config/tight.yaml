# How near do networks come to the risk that no learner can beat? docs/findings.md reports on it.
# Each problem runs under the protocols `paper` and `thorough`, beside the nearest neighbour.

results: results/tight
studies: [margin]

resources:
  max_width: 160  # time grows as n·N²

margin:
  run: [pyramids3, pyramids4, pyramids10, pyramids50]
  problems:
    pyramids3:
      kind: pyramids
      gammas: [1, 2, 4]
      sizes: [250, 500, 1000, 2000, 4000, 8000, 16000, 32000]
      seeds: 6
    pyramids4: &rotated {kind: pyramids, dim: 4, gammas: [2], sizes: [500, 1000, 2000, 4000, 8000], seeds: 4}
    pyramids10: {<<: *rotated, dim: 10}
    pyramids50: {<<: *rotated, dim: 50}
