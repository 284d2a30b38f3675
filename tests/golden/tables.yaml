# The parts that only tables use. See config.yaml.

margin:
  run: [birds]
  training: {max_epochs: 20}
  yardsticks: [constant, linear, boosting, nearest, neighbours, svm]
  variants:
    default: {}
    other:
      network: {standardise: true, start: sample, activation: gelu}
      training: {optimiser: sgd, schedule: cosine, learning_rate: 0.01}
    named: {learner: {estimator: sklearn.naive_bayes.GaussianNB}}
    own: {learner: {path: tests/golden/model.py, fit_options: {epochs: 3}}}
  problems:
    birds: {path: examples/penguins.csv, label: island, measure: balanced, sizes: 150, seeds: 1}

curve:
  training: {max_epochs: 20}
  variants:
    default: {}
    shallow: {learner: {kind: shallow}}
    kernel_ridge: {learner: {kind: kernel_ridge}}
  problems:
    mass: {path: examples/penguins.csv, label: body_mass_g, sizes: 150, seeds: 1}
