"""Which of a table's rows train, and which test. `split.py` is the contract."""
