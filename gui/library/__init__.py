"""The library: a table of the user's scores to filter, compare and tag."""
