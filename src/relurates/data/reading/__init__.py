"""Read a user's file into a data frame, through the library that knows its format."""
