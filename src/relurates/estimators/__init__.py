"""The least-squares estimators of the ReLU^k paper's §4, as scikit-learn regressors."""
