# Does γ steepen a ball's curve, or does the narrower network that comes with it? docs/findings.md reports on it.

results: results/widths
studies: [margin]

margin:
  run: [ball3, ball10, ball50, ball200]
  network: {width_exponent: 0.37265}  # the paper's 2/(γ+2) at γ = 3.367, for every γ
  yardsticks: []
  problems:
    ball3: &ball
      kind: ball
      dim: 3
      gammas: [2.278, 3.367, 5.0]
      sizes: [499, 1967, 8192, 28038, 120025]
      seeds: 4
      test_size: 10000
    ball10: {<<: *ball, dim: 10}
    ball50: {<<: *ball, dim: 50}
    ball200: {<<: *ball, dim: 200}
