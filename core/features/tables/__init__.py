"""Tables of features over many files."""
