"""Functions to approximate and to learn, and points at which to compare them."""
