"""The five studies. `study.py` is the contract."""
