"""Making a passage or a piece easier, in the window."""
