"""What to do about a hard passage."""
