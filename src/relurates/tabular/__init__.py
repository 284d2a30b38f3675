"""The names by which estimators that release 0.2.0 saved refer to their encoder."""
