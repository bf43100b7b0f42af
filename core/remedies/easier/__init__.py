"""Rewrites a passage or a piece to a level and a hand. Start at `simplify` and `version`."""
