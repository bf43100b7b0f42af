"""Deciding which hand plays each note."""
