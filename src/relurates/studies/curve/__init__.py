"""The curve study: a user's own data, whatever its label."""
