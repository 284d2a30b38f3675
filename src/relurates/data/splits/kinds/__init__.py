"""A module for each way to split. A new one here is found by its `kind`, which a table's key `split` names."""
