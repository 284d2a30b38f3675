# A Keras CNN and an SVM on MNIST's zeros and ones: snakemake --cores 8 --configfile examples/cnn.yaml

results: results/cnn
studies: [margin]

margin:
  run: [digits]
  variants:
    cnn: {learner: {path: examples/cnn.py, fit_options: {epochs: 40, patience: 5}}}
    svm: {learner: {estimator: sklearn.svm.SVC, params: {C: 10}}}
  problems:
    digits: {kind: mnist, smote: false, gammas: [natural], sizes: [30, 100, 300, 1000], seeds: 3}
