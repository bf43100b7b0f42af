"""Testing how well features predict labels."""
