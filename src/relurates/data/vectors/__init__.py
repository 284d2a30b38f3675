"""Texts and images as vectors that no training row decides: computed once, and kept in a cache."""
