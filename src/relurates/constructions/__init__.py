"""Both papers' approximation theorems, as functions that return networks."""
