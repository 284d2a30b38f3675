"""The margin study: §2.1 of the margin paper."""
