"""Where samples come from, and how a predictor is tested. `problem.py` is the contract."""
