"""Networks as plain weight matrices, evaluated with NumPy."""
