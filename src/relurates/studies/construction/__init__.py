"""The construction study: Theorem 2 of the margin paper."""
