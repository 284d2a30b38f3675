"""From a table's columns to numbers of about unit size. `encoder.py` is the contract."""
