"""Reads Humdrum kern."""
