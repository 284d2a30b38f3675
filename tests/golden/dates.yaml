# Dates, copied rows, SMOTE on a sample, each split, and a large category. See config.yaml.

curve:
  training: {max_epochs: 20}
  yardsticks: [linear]
  problems:
    weekends: {path: tests/golden/weekends.csv, label: busy, smote: true, sizes: 30, seeds: 1}
    later: {path: tests/golden/weekends.csv, label: busy, time: day, sizes: 30, seeds: 1}
    stretched: {path: tests/golden/weekends.csv, label: busy, split: stretches, sizes: 30, seeds: 1}
    grouped:
      {path: examples/penguins.csv, label: sex, group: flipper_length_mm, categories: body_mass_g, sizes: 30, seeds: 1}
