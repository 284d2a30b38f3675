# Your own boundary, and two ways to train on it: snakemake --cores 8 --configfile examples/custom.yaml

results: results/custom
studies: [margin]

margin:
  run: [ring]
  variants:
    paper: {}
    two_layers:
      network: {layers: [1, 1], width_scale: 32, width_exponent: 0}
      training: {loss: logistic, learning_rate: 1.0e-3, min_delta: 1.0e-5, patience: 10}
  problems:
    ring:
      kind: custom
      path: examples/ring.py
      dim: 2
      gammas: [natural, 1]
      sizes: [100, 200, 400, 800]
      seeds: 3
