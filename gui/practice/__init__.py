"""The practice room: playback, passages to work on, and the player's hands and level."""
