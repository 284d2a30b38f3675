"""The trainer. Only this room and `estimators/deep.py` import TensorFlow."""
