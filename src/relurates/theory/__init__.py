"""The papers' formulas: slopes, network sizes, and the limits within which they are built."""
