"""How the music lies under the hands."""
