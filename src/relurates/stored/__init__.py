"""Stored results in Python: as pandas frames, and as a cell's sample and test."""
