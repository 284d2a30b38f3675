"""The four studies. `study.py` is the contract."""
