"""Turning a score file into drawn systems, in a process of its own."""
