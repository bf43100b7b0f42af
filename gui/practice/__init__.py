"""Practising: playback's controls, the keyboard, and the player's progress."""
