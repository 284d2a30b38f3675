"""How predictions for a table's test rows are scored. `measure.py` is the contract."""
