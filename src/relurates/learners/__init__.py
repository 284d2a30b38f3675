"""What is fitted to a sample. `learner.py` is the contract."""
