"""A user's table as data to learn from: its columns' roles, its labels, its copied rows and its encoding."""
