"""A module for each measure. A new one here is found by its `kind`, which a table's key `measure` names."""
