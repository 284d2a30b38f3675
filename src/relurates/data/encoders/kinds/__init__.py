"""A module for each encoder. A new one here is found by its `kind`, and gets the columns of its `roles`."""
