"""A module for each kind of classification problem. A new one here is found by its `kind`."""
