"""Figures, drawn from the studies' tables."""
