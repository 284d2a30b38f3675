"""The four studies: each turns its part of the config into cells."""
