"""Descriptive features of any score, and tables of them over many files."""
