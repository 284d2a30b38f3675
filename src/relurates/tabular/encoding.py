"""joblib looks these up here when it opens a table's estimator that release 0.2.0 saved."""

from relurates.data.encoders.transformers import Scores, as_floats, as_text, cycles

__all__ = ["Scores", "as_floats", "as_text", "cycles"]
