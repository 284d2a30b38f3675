# Your own table: snakemake --cores 8 --configfile examples/table.yaml

results: results/table
studies: [margin]

margin:
  run: [tumours]
  target_risks: [0.05, 0.02, 0.01]
  problems:
    tumours:
      kind: table
      path: examples/breast_cancer.csv
      label: diagnosis
      gammas: [natural, 1]
      sizes: [20, 40, 80, 160, 240]
      seeds: 5
