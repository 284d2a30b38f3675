"""A user's data: how it is read, split and encoded."""
