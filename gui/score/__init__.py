"""The scrolling view of the score."""
