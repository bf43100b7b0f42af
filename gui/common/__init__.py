"""Small parts that all of the window uses."""
