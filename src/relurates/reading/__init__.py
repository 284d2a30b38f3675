"""Read a user's labelled table into features and classes."""
