# Dates, copied rows, and SMOTE on a sample. See config.yaml.

curve:
  training: {max_epochs: 20}
  yardsticks: [linear]
  problems:
    weekends: {path: tests/golden/weekends.csv, label: busy, smote: true, sizes: 30, seeds: 1}
