"""A module for each kind of learner. A new one here is found by its `kind`."""
